package dev.beamcdc.runners;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.io.Files.fileTraverser;
import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.allOf;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.empty;
import static org.hamcrest.Matchers.greaterThan;
import static org.hamcrest.Matchers.hasItem;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.lessThan;
import static org.hamcrest.Matchers.startsWith;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.google.common.base.Throwables;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.GenerateSequence;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.WithKeys;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;
import org.joda.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs a job that counts in keyed state, and fails if its count and its source ever disagree. */
class FlinkStreamTest {
  private static final String CRASH = "the test's crash";

  /** Gets each number that the job counts, on the job's thread. */
  private static volatile Listener listener;

  private final List<String> notices = new ArrayList<>();
  private Checkpoints checkpoints;
  private volatile long firstOfRun;

  private interface Listener {
    void counted(long number) throws IOException;
  }

  @BeforeEach
  void makeFolder(@TempDir Path folder) throws IOException {
    checkpoints = new Checkpoints(Files.createDirectory(folder.resolve("my checkpoints")));
  }

  @Test
  void heapStateMovesToRocksDbOnceAndOutlivesItsRuns() throws IOException {
    crashAfterACheckpoint("--stateBackend=hashmap");
    assertThat(storedBackend(), is(Optional.of(StateBackend.HEAP)));

    crashAfterACheckpoint();
    assertThat(notices.get(0), containsString("from the heap to RocksDB"));
    assertThat(storedBackend(), is(Optional.of(StateBackend.ROCKSDB)));

    // Each start removes the run before the last, so a file shared with it would be missed.
    for (int i = 0; i < 2; i++) {
      crashAfterACheckpoint();
      assertThat(notices, contains(startsWith("Restoring")));
      assertThat(firstOfRun, greaterThan(0L));
    }
  }

  @Test
  void aUsersChoiceMovesTheStateBackToTheHeap(@TempDir Path settings) throws IOException {
    stopAfterACheckpoint();
    Path run = checkpoints.latest().orElseThrow().getParent();
    assertThat(storedBackend(), is(Optional.of(StateBackend.ROCKSDB)));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(run)), is("rwx------"));
    assertThat(Files.exists(Checkpoints.workFolder(run)), is(false));

    Files.writeString(settings.resolve("config.yaml"), "state.backend.type: hashmap");
    stopAfterACheckpoint("--flinkConfDir=" + settings);
    assertThat(notices.get(0), containsString("from RocksDB to the heap"));
    assertThat(storedBackend(), is(Optional.of(StateBackend.HEAP)));
    assertThat(firstOfRun, greaterThan(0L));
  }

  @Test
  void aCrashJustAfterTheMovesSavepointLosesNothing() throws IOException {
    stopAfterACheckpoint("--stateBackend=hashmap");
    var pipelines = new ArrayList<>(List.of(pipeline(numbers -> {})));
    listener = number -> {};
    // The second pipeline, which would run on RocksDB, never comes.
    assertThrows(
        IndexOutOfBoundsException.class,
        () -> run(() -> pipelines.remove(0), new CompletableFuture<>()));
    assertThat(storedBackend(), is(Optional.empty()));

    stopAfterACheckpoint();
    assertThat(notices, contains(startsWith("Restoring")));
    assertThat(firstOfRun, greaterThan(0L));
  }

  @Test
  void rocksDbKeepsItsManifestShort() throws IOException {
    var stop = new CompletableFuture<Boolean>();
    List<String> settings = new CopyOnWriteArrayList<>();
    listener =
        number -> {
          Optional<Path> latest = checkpoints.latest();
          if (latest.isPresent() && stop.complete(true)) {
            settings.addAll(rocksDbSettings(latest.get().getParent()));
          }
        };
    run(() -> pipeline(numbers -> {}), stop);
    assertThat(settings, hasItem("  max_manifest_file_size=" + ShortManifest.MOST_BYTES));
  }

  /** As RocksDB itself has noted them. */
  private static List<String> rocksDbSettings(Path run) throws IOException {
    // This walk skips the files that a checkpoint removes meanwhile.
    for (File file : fileTraverser().breadthFirst(Checkpoints.workFolder(run).toFile())) {
      if (file.getPath().contains("/db/OPTIONS-")) {
        return Files.readAllLines(file.toPath());
      }
    }
    return List.of();
  }

  @Test
  @EnabledOnOs(OS.LINUX) // It counts system calls in /proc.
  void heldElementsAreNotRestoredAByteAtATime() throws IOException {
    Supplier<Pipeline> holding =
        () ->
            pipeline(
                numbers -> numbers.apply(ParDo.of(new MegabyteFn())).apply(ParDo.of(new HoldFn())),
                "--checkpointingInterval=2000");
    var first = new CompletableFuture<Boolean>();
    // A checkpoint shows that the job is running, and so can take a savepoint.
    var sinceCheckpoint = new AtomicInteger();
    listener =
        number ->
            stopIf(
                checkpoints.latest().isPresent() && sinceCheckpoint.incrementAndGet() > 3, first);
    run(holding, first);
    assertThat(notices, is(empty()));

    long before = readCalls();
    var second = new CompletableFuture<Boolean>();
    listener = number -> second.complete(true);
    run(holding, second);

    assertThat(notices, contains(allOf(startsWith("Restoring"), containsString(" MB"))));
    assertThat(readCalls() - before, lessThan(1_000_000L));
  }

  private static long readCalls() throws IOException {
    try (Stream<String> lines = Files.lines(Path.of("/proc/self/io"))) {
      String calls = lines.filter(line -> line.startsWith("syscr: ")).findFirst().orElseThrow();
      return Long.parseLong(calls.substring("syscr: ".length()));
    }
  }

  private static void stopIf(boolean condition, CompletableFuture<Boolean> stop) {
    if (condition) {
      stop.complete(true);
    }
  }

  private void crashAfterACheckpoint(String... options) {
    RuntimeException failure =
        assertThrows(
            RuntimeException.class,
            () ->
                runToACheckpoint(
                    stop -> {
                      throw new IllegalStateException(CRASH);
                    },
                    options));
    assertThat(Throwables.getRootCause(failure).getMessage(), is(CRASH));
  }

  private void stopAfterACheckpoint(String... options) throws IOException {
    runToACheckpoint(stop -> stop.complete(true), options);
  }

  /** Ends the last pipeline once a checkpoint of its own has a number that it counted. */
  private void runToACheckpoint(Consumer<CompletableFuture<Boolean>> end, String... options)
      throws IOException {
    var stop = new CompletableFuture<Boolean>();
    List<Optional<Path>> seen = new ArrayList<>();
    listener =
        number -> {
          // During a move there are two notices, until the second pipeline starts.
          if (notices.size() == 2 || stop.isDone()) {
            return;
          }
          firstOfRun = seen.isEmpty() ? number : firstOfRun;
          Optional<Path> latest = checkpoints.latest();
          if (!seen.contains(latest)) {
            seen.add(latest);
          }
          if (seen.size() > 2) {
            end.accept(stop);
          }
        };
    run(() -> pipeline(numbers -> {}, options), stop);
  }

  private void run(Supplier<Pipeline> pipelines, CompletableFuture<?> stop) throws IOException {
    notices.clear();
    Profile.FLINK_LOCAL.runUnbounded(pipelines, checkpoints, stop, notices::add);
  }

  private Optional<StateBackend> storedBackend() throws IOException {
    return CheckpointMetadata.read(checkpoints.latest().orElseThrow()).backend();
  }

  private static Pipeline pipeline(Consumer<PCollection<Long>> more, String... given) {
    List<String> options = new ArrayList<>(List.of(given));
    if (options.stream().noneMatch(option -> option.startsWith("--checkpointingInterval"))) {
      options.add("--checkpointingInterval=100");
    }
    Pipeline pipeline = Pipeline.create(Profile.FLINK_LOCAL.options(1, options));
    more.accept(
        pipeline
            .apply(GenerateSequence.from(0).withRate(1, Duration.millis(100)))
            .apply(WithKeys.of("all"))
            .apply(ParDo.of(new CountFn())));
    return pipeline;
  }

  private static final class CountFn extends DoFn<KV<String, Long>, Long> {
    @StateId("count")
    @SuppressWarnings("unused") // Beam reads it.
    private final StateSpec<ValueState<Long>> countSpec = StateSpecs.value();

    @ProcessElement
    public void count(ProcessContext context, @StateId("count") ValueState<Long> count)
        throws IOException {
      long number = context.element().getValue();
      long counted = Objects.requireNonNullElse(count.read(), 0L);
      checkState(counted == number, "counted %s before the number %s", counted, number);
      count.write(counted + 1);
      context.output(number);
      listener.counted(number);
    }
  }

  private static final class MegabyteFn extends DoFn<Long, byte[]> {
    @ProcessElement
    public void widen(ProcessContext context) {
      context.output(new byte[1 << 20]);
    }
  }

  private static final class HoldFn extends DoFn<byte[], Void> {
    @RequiresStableInput
    @ProcessElement
    public void drop() {}
  }
}
