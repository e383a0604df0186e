package dev.beamcdc.beam.verify;

import dev.beamcdc.beam.control.ControlChannel;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.jspecify.annotations.Nullable;

/**
 * Compares a sink's tables with what the rules make of the source's.
 *
 * <pre>{@code
 * Verification.Result result = new Verification(source, rules, sink).withRepair().run();
 * }</pre>
 */
public final class Verification {
  public static final Duration DEFAULT_PATIENCE = Duration.ofMinutes(10);

  /** After the first. Each leaves only the keys that the job has written again meanwhile. */
  private static final int MOST_LOOKS = 3;

  /**
   * What was found.
   *
   * @param mayBeBehind whether no job was running, so that a difference may be a change that has
   *     not been copied yet
   */
  public record Result(List<TableVerdict> tables, boolean mayBeBehind) {
    public boolean isRight() {
      return tables.stream().allMatch(TableVerdict::isRight);
    }
  }

  private final SourceTables source;
  private final Rules rules;
  private final SinkTables sink;
  private Predicate<TableId> chosen = table -> true;
  private Optional<ControlChannel> job = Optional.empty();
  private Duration patience = DEFAULT_PATIENCE;
  private Progress progress = new Progress(line -> {});
  private boolean repairs;
  private @Nullable Supplier<Pipeline> pipelines;
  private Consumer<Pipeline> runner = pipeline -> {};

  public Verification(VerifiableSource source, Rules rules, VerifiableSink sink) {
    this.source = source.tablesToVerify(rules);
    this.rules = rules;
    this.sink = sink.tablesToVerify();
  }

  /** Verifies only the sink's tables that pass this test, or have a source table that does. */
  public Verification withTables(Predicate<TableId> tables) {
    chosen = tables;
    return this;
  }

  /** Names the job that may be writing the sink, and how long to wait for it to catch up. */
  public Verification withJob(ControlChannel channel, Duration longestWait) {
    job = Optional.of(channel).filter(unused -> source.followsLog());
    patience = longestWait;
    return this;
  }

  public Verification withRepair() {
    repairs = true;
    return this;
  }

  public Verification withProgress(Consumer<String> lines) {
    progress = new Progress(lines);
    return this;
  }

  /**
   * Reads and compares in pipelines, and not in this process.
   *
   * @param newPipeline gives an empty pipeline at each call. Its {@code tempLocation} must be one
   *     that the workers and this process share, and may be unset if they are the same.
   * @param runToEnd throws unless the pipeline succeeds
   */
  public Verification withRunner(Supplier<Pipeline> newPipeline, Consumer<Pipeline> runToEnd) {
    pipelines = newPipeline;
    runner = runToEnd;
    return this;
  }

  /**
   * Verifies the tables.
   *
   * @throws dev.beamcdc.error.CdcException if a server fails, or the job does not catch up
   */
  public Result run() {
    try (var scratch = new ScratchFolder()) {
      List<TableCheck> tables = plan(scratch.path);
      var watch = new JobWatch(job, patience, progress);
      Scanner scanner =
          pipelines == null
              ? new LocalScanner(source, rules, sink, scratch.path, progress)
              : new PipelineScanner(
                  new ScanFns.Job(source, rules, sink), pipelines, runner, scratch.path);
      watch.checkPhases(tables);
      inSink(tables, TableCheck::start);
      List<TableCheck> verifiable = tables.stream().filter(TableCheck::isVerifiable).toList();
      if (!verifiable.isEmpty()) {
        progress.tell("Comparing " + Progress.count(verifiable.size(), "table"));
        scanner.compare(verifiable);
      }
      boolean mayBeBehind = false;
      for (int look = 0; look < MOST_LOOKS; look++) {
        inSink(withSuspects(tables), TableCheck::noteVersions);
        List<TableCheck> doubtful = withSuspects(tables);
        if (!doubtful.isEmpty()) {
          mayBeBehind |= !lookAgain(doubtful, scanner, watch);
        }
      }
      return new Result(tables.stream().map(TableCheck::verdict).toList(), mayBeBehind);
    }
  }

  private List<TableCheck> plan(Path folder) {
    TablePlans plans;
    try (var connection = source.connect()) {
      plans = new TablePlans(rules, connection.tables());
    }
    List<TableCheck> tables = new ArrayList<>();
    for (TableId target : plans.targets(chosen)) {
      try {
        tables.add(new TableCheck(plans.plan(target), folder, repairs));
      } catch (UnverifiableException e) {
        var table = new TableCheck(new TablePlan(target, List.of()), folder, repairs);
        table.giveUp(e.getMessage());
        tables.add(table);
      }
    }
    return tables;
  }

  private static List<TableCheck> withSuspects(List<TableCheck> tables) {
    return tables.stream().filter(table -> table.suspects() > 0).toList();
  }

  /** All tables share one wait. Returns whether a running job caught up. */
  private boolean lookAgain(List<TableCheck> tables, Scanner scanner, JobWatch watch) {
    long suspects = tables.stream().mapToLong(TableCheck::suspects).sum();
    progress.tell("Looking again at " + Progress.count(suspects, "key"));
    scanner.readSource(tables);
    Instant readBy;
    try (var connection = source.connect()) {
      readBy = connection.now();
    }
    boolean caughtUp = watch.await(readBy);
    watch.checkPhases(tables);
    boolean isBehind = !caughtUp && source.followsLog();
    inSink(tables, (table, connection) -> table.judge(connection, isBehind, progress));
    return caughtUp;
  }

  private void inSink(List<TableCheck> tables, BiConsumer<TableCheck, SinkTables.Connection> step) {
    try (var connection = sink.connect()) {
      TableCheck.forEach(tables, table -> step.accept(table, connection));
    }
  }
}
