package dev.beamcdc.launcher.run;

import static java.util.Objects.requireNonNull;

import dev.beamcdc.change.ChangeBatch;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.tooling.KeyLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.PCollection;
import org.jspecify.annotations.Nullable;

/** Keeps a job's {@link KeyLog} in its state folder. The job's tasks run in this process. */
final class KeyFile {
  static final String NAME = "keys";

  /** The logs of this process's jobs, by file. */
  private static final Map<String, KeyLog> LOGS = new ConcurrentHashMap<>();

  private KeyFile() {}

  /**
   * Adds the step that notes each table's key.
   *
   * @param resumes whether the job goes on from a checkpoint, and so must keep the keys noted there
   */
  static PCollection<ChangeBatch> watch(
      PCollection<ChangeBatch> changes, Rules rules, Path stateFolder, boolean resumes)
      throws IOException {
    Path file = stateFolder.resolve(NAME).toAbsolutePath();
    if (!resumes) {
      Files.deleteIfExists(file);
    }
    KeyLog log = Files.exists(file) ? KeyLog.decode(Files.readAllBytes(file)) : new KeyLog();
    Optional<String> objection = log.objection(rules);
    if (objection.isPresent()) {
      throw new UsageException("cannot resume from " + stateFolder + ": " + objection.get());
    }
    LOGS.put(file.toString(), log);
    return changes
        .apply("Keys", ParDo.of(new NoteFn(rules, file.toString())))
        .setCoder(changes.getCoder());
  }

  static final class NoteFn extends DoFn<ChangeBatch, ChangeBatch> {
    private static final long serialVersionUID = 1;

    private final Rules rules;
    private final String file;
    private transient @Nullable Map<TableId, TableSchema> noted;

    NoteFn(Rules rules, String file) {
      this.rules = rules;
      this.file = file;
    }

    @Setup
    public void setUp() {
      noted = new HashMap<>();
    }

    @ProcessElement
    public void note(ProcessContext context) throws IOException {
      ChangeBatch batch = context.element();
      // A statement's batch can lack the key.
      if (batch.size() > 0
          && batch.operation(batch.size() - 1).changesRow()
          && !batch.schema().equals(requireNonNull(noted).put(batch.table(), batch.schema()))) {
        note(batch.table(), batch.schema());
      }
      context.output(batch);
    }

    private void note(TableId table, TableSchema schema) throws IOException {
      KeyLog log = requireNonNull(LOGS.get(file));
      synchronized (log) {
        if (log.add(rules, table, schema)) {
          AtomicFile.write(Path.of(file), log.encode());
        }
      }
    }
  }
}
