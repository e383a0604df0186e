package dev.beamcdc.runners;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ConfigurationUtils;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.util.FileUtils;

/** Hands settings to Flink through a folder, which is the only way that Beam offers. */
final class FlinkConfigFolder {
  private static final String FILE = "config.yaml";

  private FlinkConfigFolder() {}

  /** A folder that the options already name adds to the settings, so the ports stay on loopback. */
  static void attach(FlinkPipelineOptions options, Map<String, String> settings) {
    attach(options, settings, Map.of());
  }

  /** The {@code fixed} settings win even over those in the user's folder. */
  static void attach(
      FlinkPipelineOptions options, Map<String, String> settings, Map<String, String> fixed) {
    Configuration own = ownSettings(options);
    try {
      Path folder = folderUntilExit();
      Configuration configuration = Configuration.fromMap(settings);
      configuration.set(CoreOptions.TMP_DIRS, folder.toString());
      configuration.set(WebOptions.TMP_DIR, folder.toString());
      configuration.addAll(own);
      configuration.addAll(Configuration.fromMap(fixed));
      Files.write(
          folder.resolve(FILE),
          ConfigurationUtils.convertConfigToWritableLines(configuration, true));
      options.setFlinkConfDir(folder.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The settings in the folder that the options name, if they name one. */
  static Configuration ownSettings(FlinkPipelineOptions options) {
    String folder = options.getFlinkConfDir();
    if (folder == null) {
      return new Configuration();
    }
    if (!Files.isRegularFile(Path.of(folder, FILE))) {
      throw new RefusedJobException("--flinkConfDir needs a folder that holds " + FILE);
    }
    return GlobalConfiguration.loadConfiguration(folder);
  }

  /**
   * Flink's scratch files go here too. They hold rows, so only this user may read them, and Flink
   * is often still tidying up when the process ends.
   */
  static Path folderUntilExit() throws IOException {
    return folderUntilExit(CompletableFuture.completedFuture(true));
  }

  /** The exit waits for the writer, which might otherwise make the folder again. */
  static Path folderUntilExit(CompletableFuture<?> writer) throws IOException {
    Path folder = Files.createTempDirectory("beam-cdc-flink");
    Runnable remove =
        () -> {
          writer.handle((result, failure) -> true).join();
          FileUtils.deleteDirectoryQuietly(folder.toFile());
        };
    Runtime.getRuntime().addShutdownHook(new Thread(remove));
    return folder;
  }
}
