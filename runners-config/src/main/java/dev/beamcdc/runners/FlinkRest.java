package dev.beamcdc.runners;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.messages.webmonitor.JobDetails;
import org.apache.flink.runtime.rest.RestClient;
import org.apache.flink.runtime.rest.handler.legacy.messages.ClusterOverviewWithVersion;
import org.apache.flink.runtime.rest.messages.ClusterConfigurationInfoHeaders;
import org.apache.flink.runtime.rest.messages.ClusterOverviewHeaders;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.JobExceptionsHeaders;
import org.apache.flink.runtime.rest.messages.JobExceptionsInfoWithHistory.RootExceptionInfo;
import org.apache.flink.runtime.rest.messages.JobMessageParameters;
import org.apache.flink.runtime.rest.messages.JobsOverviewHeaders;
import org.apache.flink.runtime.rest.messages.MessageHeaders;
import org.apache.flink.runtime.rest.messages.MessageParameters;
import org.apache.flink.runtime.rest.messages.ResponseBody;
import org.apache.flink.runtime.rest.messages.checkpoints.CheckpointStatistics;
import org.apache.flink.runtime.rest.messages.checkpoints.CheckpointStatistics.CompletedCheckpointStatistics;
import org.apache.flink.runtime.rest.messages.checkpoints.CheckpointingStatistics.RestoredCheckpointStatistics;
import org.apache.flink.runtime.rest.messages.checkpoints.CheckpointingStatisticsHeaders;
import org.apache.flink.runtime.rest.messages.job.JobStatusInfoHeaders;
import org.apache.flink.runtime.rest.util.RestClientException;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JacksonException;
import org.apache.flink.util.ConfigurationException;
import org.apache.flink.util.concurrent.Executors;

/** Asks a cluster's REST port. Flink's own client would try a wrong address for minutes. */
final class FlinkRest implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 15;

  private final HostAndPort address;
  private final RestClient client;

  /** The user's settings say whether to use TLS. */
  FlinkRest(HostAndPort address, Configuration settings) {
    this.address = address;
    try {
      this.client = new RestClient(settings, Executors.directExecutor());
    } catch (ConfigurationException e) {
      throw new RefusedJobException("--flinkConfDir: " + e.getMessage());
    }
  }

  ClusterOverviewWithVersion overview() {
    return get(ClusterOverviewHeaders.getInstance());
  }

  Configuration configuration() {
    var configuration = new Configuration();
    get(ClusterConfigurationInfoHeaders.getInstance())
        .forEach(entry -> configuration.setString(entry.getKey(), entry.getValue()));
    return configuration;
  }

  /** The cluster keeps its answers about failures and checkpoints for a few seconds. */
  void awaitFreshAnswers() {
    Uninterruptibles.sleepUninterruptibly(
        configuration().get(RestOptions.CACHE_CHECKPOINT_STATISTICS_TIMEOUT));
  }

  Collection<JobDetails> jobs() {
    return get(JobsOverviewHeaders.getInstance()).getJobs();
  }

  JobStatus status(JobID job) {
    return get(JobStatusInfoHeaders.getInstance(), job).getJobStatus();
  }

  /** The job's latest failures, oldest first. */
  List<RootExceptionInfo> failures(JobID job) {
    return get(JobExceptionsHeaders.getInstance(), job).getExceptionHistory().getEntries().stream()
        .sorted(comparingLong(RootExceptionInfo::getTimestamp))
        .toList();
  }

  /** The job's latest checkpoint or savepoint, or else the one that it started from. */
  Optional<String> resumePoint(JobID job) {
    try {
      var latest = get(CheckpointingStatisticsHeaders.getInstance(), job).getLatestCheckpoints();
      return Stream.of(latest.getCompletedCheckpointStatistics(), latest.getSavepointStatistics())
          .filter(Objects::nonNull)
          .max(comparingLong(CheckpointStatistics::getId))
          .map(CompletedCheckpointStatistics::getExternalPath)
          .or(
              () ->
                  Optional.ofNullable(latest.getRestoredCheckpointStatistics())
                      .map(RestoredCheckpointStatistics::getExternalPath));
    } catch (RemoteJobException e) {
      // So Flink answers for a job that never checkpointed.
      if (Throwables.getRootCause(e) instanceof RestClientException answer
          && answer.getHttpResponseStatus().code() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private <P extends ResponseBody, U extends MessageParameters> P get(
      MessageHeaders<EmptyRequestBody, P, U> question) {
    return send(question, question.getUnresolvedMessageParameters());
  }

  private <P extends ResponseBody, U extends JobMessageParameters> P get(
      MessageHeaders<EmptyRequestBody, P, U> question, JobID job) {
    U parameters = question.getUnresolvedMessageParameters();
    parameters.jobPathParameter.resolve(job);
    return send(question, parameters);
  }

  private <P extends ResponseBody, U extends MessageParameters> P send(
      MessageHeaders<EmptyRequestBody, P, U> question, U parameters) {
    try {
      return client
          .sendRequest(
              address.getHost(),
              address.getPort(),
              question,
              parameters,
              EmptyRequestBody.getInstance())
          .orTimeout(PATIENCE_SECONDS, SECONDS)
          .join();
    } catch (IOException | CompletionException e) {
      throw new RemoteJobException(
          "cannot use the Flink cluster at %s: %s. Check that it runs, and that this is its REST port"
              .formatted(address, reason(Throwables.getRootCause(e))),
          e);
    }
  }

  private static String reason(Throwable cause) {
    if (cause instanceof TimeoutException) {
      return "no answer in " + PATIENCE_SECONDS + " s";
    }
    return cause instanceof JacksonException
        ? "the answer is not Flink's"
        : String.valueOf(cause.getMessage()).lines().findFirst().orElse("no answer");
  }

  @Override
  public String toString() {
    return address.toString();
  }

  @Override
  public void close() {
    // Its threads are daemons, and waiting for them would take seconds.
    var unused = client.closeAsync();
  }
}
