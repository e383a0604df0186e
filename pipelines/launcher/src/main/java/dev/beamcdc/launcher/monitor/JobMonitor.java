package dev.beamcdc.launcher.monitor;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.change.TableId;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.launcher.config.MetricsSettings;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.runners.Checkpoints;
import dev.beamcdc.runners.LiveCounters;
import dev.beamcdc.runners.Profile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.apache.beam.sdk.options.PipelineOptions;
import org.jspecify.annotations.Nullable;

/** Keeps what is known of one job up to date. It outlives the job's restarts. */
public final class JobMonitor implements AutoCloseable {
  private static final Duration LOCAL_INTERVAL = Duration.ofSeconds(1);

  /** Each look at a remote job is a request to its sink. */
  private static final Duration REMOTE_INTERVAL = Duration.ofSeconds(5);

  private static final Duration SINK_INTERVAL = Duration.ofSeconds(15);

  private final Console console;
  private final JobHealth health = new JobHealth(InstantSource.system());
  private final LiveCounters counters = new LiveCounters();
  private final ScheduledExecutorService clock = newClock();

  /** A sink that is frozen must not hold up the other looks. */
  private final ScheduledExecutorService sinkClock = newClock();

  private volatile Map<TableId, Long> waitingRows = Map.of();
  private @Nullable MetricsEndpoint endpoint;
  private volatile @Nullable PipelineOptions options;
  private volatile @Nullable LocalStatus localStatus;

  public JobMonitor(Console console) {
    this.console = console;
  }

  private static ScheduledExecutorService newClock() {
    return Executors.newSingleThreadScheduledExecutor(
        new ThreadFactoryBuilder().setNameFormat("beam-cdc-monitor").setDaemon(true).build());
  }

  /** Serves metrics and the health check until this is closed. */
  public void serve(MetricsSettings settings, Supplier<Map<TableId, Long>> askWaitingRows) {
    var unused =
        sinkClock.scheduleWithFixedDelay(
            () -> attempt(() -> waitingRows = askWaitingRows.get()),
            0,
            SINK_INTERVAL.toMillis(),
            MILLISECONDS);
    var metrics =
        new JobMetrics(health, counters, () -> waitingRows, () -> problem(settings).isEmpty());
    endpoint = new MetricsEndpoint(settings, metrics, () -> problem(settings));
    console.err().println("Serving /metrics and /health at " + endpoint.address());
  }

  /** A bounded job takes no checkpoints and reports nothing, so it is healthy while it runs. */
  private Optional<String> problem(MetricsSettings settings) {
    if (localStatus == null) {
      return Optional.empty();
    }
    Duration betweenCheckpoints = Profile.checkpointInterval(requireNonNull(options));
    return health
        .problem(settings.stallTimeout().plus(betweenCheckpoints))
        .map(console.variables()::conceal);
  }

  /** Call it with the options of each pipeline for embedded Flink, before that runs. */
  public void attach(PipelineOptions next) {
    counters.attach(next);
    options = next;
  }

  /** Follows the streaming job whose pipelines are attached, once it owns its state folder. */
  public void followLocal(ControlChannel channel, Checkpoints checkpoints) {
    var status = new LocalStatus(channel, counters);
    localStatus = status;
    repeat(
        LOCAL_INTERVAL,
        () ->
            status
                .refresh(requireNonNull(options), health.checkpointedAt())
                .ifPresent(health::reported));
    repeat(LOCAL_INTERVAL, () -> checkpoints.latestTime().ifPresent(health::checkpointed));
  }

  public void followRemote(ControlChannel channel) {
    repeat(REMOTE_INTERVAL, () -> channel.status().ifPresent(health::reported));
  }

  private interface Look {
    void run() throws IOException;
  }

  private void repeat(Duration interval, Look look) {
    var unused =
        clock.scheduleWithFixedDelay(() -> attempt(look), 0, interval.toMillis(), MILLISECONDS);
  }

  private static void attempt(Look look) {
    try {
      look.run();
    } catch (IOException | UncheckedIOException | CdcException e) {
      // Flink removes old checkpoints as they are listed, and a sink can be down. If this lasts, it
      // shows as a job that does not report.
    }
  }

  /** The local job has failed, and is going to be started again. */
  public void failed(String message) {
    health.failed(message);
  }

  /** The parts of the progress line on the job's lag and tables; none if nothing is known. */
  public List<String> progress(boolean isReading) {
    return ProgressWords.of(health, isReading);
  }

  @Override
  public void close() {
    sinkClock.shutdownNow();
    var unused = MoreExecutors.shutdownAndAwaitTermination(clock, LOCAL_INTERVAL);
    LocalStatus status = localStatus;
    if (status != null) {
      attempt(status::markStopped);
    }
    if (endpoint != null) {
      endpoint.close();
    }
    counters.close();
  }
}
