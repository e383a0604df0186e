package dev.beamcdc.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The kinds of JVM that a benchmark starts. The peers' libraries clash, so each has its own. */
public enum Jvm {
  OWN("benchmarks"),
  BEAM_SQL("benchmarks-beam-sql"),
  FLINK_CDC("benchmarks-flink-cdc"),
  LIVE("benchmarks-live");

  static final String QUIET = "-Dorg.slf4j.simpleLogger.defaultLogLevel=error";

  private final String module;

  Jvm(String module) {
    this.module = module;
  }

  String classPath() throws IOException {
    Path target = Path.of("pipelines", module, "target");
    return target.resolve("beam-cdc-" + module + ".jar")
        + File.pathSeparator
        + Files.readString(target.resolve("classpath"));
  }

  /** Runs a main class to its end, and returns the lines that it printed. */
  public List<String> run(List<String> flags, String mainClass, List<?> arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of(QUIET, "-cp", classPath(), mainClass));
    arguments.forEach(argument -> command.add(argument.toString()));
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    try (BufferedReader out = process.inputReader(UTF_8)) {
      List<String> lines = out.lines().toList();
      checkState(process.waitFor() == 0, "%s failed on %s", mainClass, arguments);
      return lines;
    } finally {
      process.destroy();
    }
  }
}
