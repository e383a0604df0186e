package dev.beamcdc.launcher.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import dev.beamcdc.syntax.yaml.Variables;
import dev.beamcdc.syntax.yaml.YamlFile;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LibraryOutputTest {
  @Test
  void pekkosThreadsAreSilentAndOthersStayConcealed() throws InterruptedException {
    var variables = new Variables(Map.of("KEY", "hunter2"));
    YamlFile.read("f", "k: ${KEY}", variables, file -> file.required("k").text());
    var printed = new ByteArrayOutputStream();
    var err = new LibraryOutput.WithoutRpcThreads(new ConcealingStream(printed, variables));

    // The thread that prints this when Flink closes its RPC system a moment too early.
    var hook =
        new Thread(
            () -> new NoClassDefFoundError("scala/collection").printStackTrace(err),
            "flink-shutdown-hook-1");
    hook.start();
    hook.join();
    err.println("a function got hunter2");
    err.printf("and %s%n", "hunter2");

    assertThat(printed.toString(UTF_8), is("a function got ${KEY}\nand ${KEY}\n"));
  }
}
