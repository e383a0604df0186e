package dev.beamcdc.runners;

import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTS_DIRECTORY;
import static org.apache.flink.configuration.CheckpointingOptions.SAVEPOINT_DIRECTORY;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;

/** Works out what a job needs besides the settings that its cluster and its user gave. */
final class ClusterSettings {
  private ClusterSettings() {}

  /** Returns the Flink settings to add, and sets the Beam options that go with them. */
  static Configuration complete(
      FlinkPipelineOptions options, Configuration given, boolean unbounded) {
    Map<String, String> defaults = new HashMap<>(Settings.load("flink-cluster.flink"));
    if (unbounded) {
      defaults.putAll(Settings.load("flink-cluster.streaming"));
    }
    defaults.replaceAll(given::getString);
    defaults.put(FlinkJobListener.SETTING, FlinkJobListener.class.getName());
    Configuration settings = Configuration.fromMap(defaults);
    if (unbounded) {
      addCheckpoints(options, given, settings);
    }
    return settings;
  }

  private static void addCheckpoints(
      FlinkPipelineOptions options, Configuration given, Configuration settings) {
    String folder =
        Optional.ofNullable(options.getStateBackendStoragePath())
            .or(() -> given.getOptional(CHECKPOINTS_DIRECTORY))
            .filter(uri -> uri.matches("[a-zA-Z][-a-zA-Z0-9+.]+:/.*"))
            .orElseThrow(
                () ->
                    new RefusedJobException(
                        "this source never ends, and the job has nowhere to keep its checkpoints."
                            + " Give --stateBackendStoragePath=URI, or set "
                            + CHECKPOINTS_DIRECTORY.key()
                            + " on the cluster, to a folder that every node reaches,"
                            + " such as s3://bucket/checkpoints or file:///mnt/shared/checkpoints"));
    settings.set(CHECKPOINTS_DIRECTORY, folder);
    settings.set(SAVEPOINT_DIRECTORY, given.getOptional(SAVEPOINT_DIRECTORY).orElse(folder));
    if (options.getCheckpointingInterval() == -1) {
      Duration interval = settings.get(CheckpointingOptions.CHECKPOINTING_INTERVAL);
      options.setCheckpointingInterval(interval.toMillis());
    }
    // Otherwise what a step holds back is stored in the checkpoint, and not written before it.
    options.setFinishBundleBeforeCheckpointing(true);
  }
}
