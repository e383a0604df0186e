package dev.beamcdc.launcher;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds jars apart from the tests' own class path, as a team's UDF project does. */
final class UdfJar {
  private static final String INTERFACES =
      System.getProperty("build.directory") + "/udf-interfaces/";
  static final String CDC_3_2 = INTERFACES + "flink-cdc-common-3.2.1.jar";
  static final String CURRENT = System.getProperty("java.class.path");
  static final String FLINK_1_20 =
      INTERFACES + "flink-table-common-1.20.3.jar" + File.pathSeparator + CURRENT;

  private UdfJar() {}

  /** A jar with the one class {@code Fn}. */
  static Path of(Path folder, String classPath, String source) throws IOException {
    Path sources = Files.createTempDirectory(folder, "sources");
    Files.writeString(sources.resolve("Fn.java"), source);
    return of(folder, classPath, sources);
  }

  static Path of(Path folder, String classPath, Path sources) throws IOException {
    Path classes = Files.createTempDirectory(folder, "classes");
    List<String> javac =
        new ArrayList<>(
            List.of("-proc:none", "-nowarn", "-cp", classPath, "-d", classes.toString()));
    try (Stream<Path> files = Files.walk(sources)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(javac::add);
    }
    run("javac", javac.toArray(String[]::new));
    Path jar = Path.of(classes + " team's; functions.jar");
    run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void run(String tool, String... arguments) {
    assertThat(
        tool,
        ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments),
        is(0));
  }
}
