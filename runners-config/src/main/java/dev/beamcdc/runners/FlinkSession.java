package dev.beamcdc.runners;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparingLong;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.util.List;
import java.util.Optional;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.sdk.Pipeline;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.messages.webmonitor.JobDetails;
import org.apache.flink.runtime.rest.handler.legacy.messages.ClusterOverviewWithVersion;
import org.apache.flink.runtime.util.EnvironmentInformation;

/** Submits jobs to the running cluster that {@code --flinkMaster} names. */
final class FlinkSession {
  /** As a savepoint's path, it says that starting over is meant. */
  private static final String NONE = "none";

  private final FlinkPipelineOptions options;
  private final HostAndPort address;
  private final Configuration own;

  FlinkSession(FlinkPipelineOptions options) {
    this.options = options;
    this.address = address(options);
    this.own = FlinkConfigFolder.ownSettings(options);
  }

  /** Throws an {@link IllegalArgumentException} if the options name no cluster. */
  static HostAndPort address(FlinkPipelineOptions options) {
    String master = options.getFlinkMaster().strip().replaceAll("^http://|/$", "");
    checkArgument(
        master.matches("[-\\w.]+(:\\d{1,5})?"),
        "the profile flink-cluster needs --flinkMaster=HOST:PORT, the JobManager's REST address");
    return HostAndPort.fromString(master).withDefaultPort(RestOptions.PORT.defaultValue());
  }

  RemoteJob submit(Pipeline pipeline, boolean unbounded) {
    Configuration given;
    int freeSlots;
    try (var cluster = new FlinkRest(address, own)) {
      ClusterOverviewWithVersion overview = cluster.overview();
      checkVersion(overview.getVersion());
      freeSlots = overview.getNumSlotsAvailable();
      given = cluster.configuration();
      given.addAll(own);
      if (options.getSavepointPath() == null) {
        own.getOptional(StateRecoveryOptions.SAVEPOINT_PATH).ifPresent(options::setSavepointPath);
      }
      if (unbounded) {
        checkEarlierRuns(cluster);
      }
    }
    Configuration settings = ClusterSettings.complete(options, given, unbounded);
    if (NONE.equals(options.getSavepointPath())) {
      options.setSavepointPath(null);
    }
    if (!unbounded && options.getSavepointPath() != null) {
      throw new RefusedJobException("this source ends, so the job cannot resume from a savepoint");
    }
    if (options.getParallelism() == -1) {
      options.setParallelism(given.get(CoreOptions.DEFAULT_PARALLELISM));
    }
    boolean follows = options.getAttachedMode();
    options.setFlinkMaster(address.toString());
    Staging.fitToCluster(options);
    FlinkConfigFolder.attach(options, settings.toMap());
    var job =
        ClusterJob.submit(pipeline, settings, Optional.ofNullable(options.getSavepointPath()));
    String description =
        job.description("the cluster at " + address)
            + (freeSlots < (unbounded ? options.getParallelism() : 1)
                ? "\nNote: the cluster has too few free slots, and the job waits for more."
                : "");
    return follows
        ? new FollowedJob(job, description, () -> new FlinkRest(address, own))
        : () -> description;
  }

  /** A job's graph is made of Flink's own classes, which change between minor versions. */
  private void checkVersion(String theirs) {
    String ours = minor(EnvironmentInformation.getVersion());
    if (!minor(theirs).equals(ours)) {
      throw new RefusedJobException(
          "the cluster at %s runs Flink %s, and this build needs %s"
              .formatted(address, theirs, ours));
    }
  }

  private static String minor(String version) {
    return String.join(".", Splitter.on('.').splitToStream(version).limit(2).toList());
  }

  /**
   * Two runs would share a slot or a group, and one that starts over by mistake can miss changes.
   */
  private void checkEarlierRuns(FlinkRest cluster) {
    List<JobDetails> runs =
        cluster.jobs().stream()
            .filter(job -> job.getJobName().equals(options.getJobName()))
            .sorted(comparingLong(JobDetails::getStartTime).reversed())
            .toList();
    for (JobDetails run : runs) {
      if (!run.getStatus().isGloballyTerminalState()) {
        throw new RefusedJobException(
            "a job named '%s' is already on the cluster, as %s. Stop it, or give this one another name"
                .formatted(run.getJobName(), run.getJobId()));
      }
    }
    if (options.getSavepointPath() == null) {
      for (JobDetails run : runs) {
        Optional<String> point = cluster.resumePoint(run.getJobId());
        if (point.isPresent()) {
          throw new RefusedJobException(
              "the job '%s' has run here before. To go on, add --savepointPath=%s\n"
                      .formatted(run.getJobName(), point.get())
                  + "To start over, add --savepointPath="
                  + NONE);
        }
      }
    }
  }
}
