package dev.beamcdc.tooling;

import dev.beamcdc.change.ChangeException;
import dev.beamcdc.change.KeyDerivation;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.codec.ByteReader;
import dev.beamcdc.change.codec.ByteWriter;
import dev.beamcdc.change.codec.SchemaEncoding;
import dev.beamcdc.change.codec.StoredFormat;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.change.rule.RuleFingerprint;
import dev.beamcdc.syntax.MistakeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a job's rules have computed each table's key so far. The sinks check that too, but only when
 * a table's next change arrives. With the source's columns at hand it can be done before launch.
 */
public final class KeyLog {
  private static final StoredFormat FORMAT = new StoredFormat("the list of a job's keys", 1);

  private record TableKey(TableSchema source, List<String> key, KeyDerivation derivation) {}

  private final Map<TableId, TableKey> tables = new HashMap<>();

  /** A one-way value by which a later run notices another mask key; 0 if the rules use none. */
  public static long maskKeyCheck(Rules rules) {
    return RuleFingerprint.maskCheck(rules);
  }

  /** Notes the key that the rules give a source table. Returns whether that is news. */
  public boolean add(Rules rules, TableId table, TableSchema source) {
    Optional<TableKey> entry = entry(rules, table, source);
    return entry.isPresent() && !entry.get().equals(tables.put(table, entry.get()));
  }

  /** Why these rules may not follow the earlier ones, if they give some table other keys. */
  public Optional<String> objection(Rules rules) {
    return tables.entrySet().stream()
        .filter(table -> changesKeys(rules, table.getKey(), table.getValue()))
        .map(table -> table.getKey().toString())
        .sorted()
        .findFirst()
        .map(table -> "table " + table + ": " + KeyDerivation.CHANGED);
  }

  private static boolean changesKeys(Rules rules, TableId table, TableKey old) {
    return entry(rules, table, old.source())
        .filter(
            now ->
                !now.derivation().givesSameKeysAs(old.derivation())
                    // Without a key in the source, other columns are other values.
                    || (old.source().primaryKey().isEmpty()
                        && now.derivation().digest() != old.derivation().digest()
                        && !now.key().equals(old.key())))
        .isPresent();
  }

  private static Optional<TableKey> entry(Rules rules, TableId table, TableSchema source) {
    try {
      CompiledRules compiled = CompiledRules.of(rules);
      // Defaults are values, and keys do not depend on them.
      TableSchema columns = TableSchema.of(source.columns()).withPrimaryKey(source.primaryKey());
      return compiled
          .keyDerivation(table, columns)
          .map(
              derivation ->
                  new TableKey(
                      columns,
                      compiled.outputSchema(table, columns).orElseThrow().primaryKey(),
                      derivation));
    } catch (MistakeException | ChangeException e) {
      // The rule may be meant for columns that are yet to come. If not, the job will say so.
      return Optional.empty();
    }
  }

  public byte[] encode() {
    ByteWriter out = FORMAT.start();
    out.writeAll(
        tables.entrySet(),
        table -> {
          SchemaEncoding.writeNames(out, table.getKey().parts());
          SchemaEncoding.write(out, table.getValue().source());
          SchemaEncoding.writeNames(out, table.getValue().key());
          SchemaEncoding.write(out, table.getValue().derivation());
        });
    return out.toArray();
  }

  /** Throws a {@link ChangeException} if the bytes are damaged, or a later release wrote them. */
  public static KeyLog decode(byte[] bytes) {
    return FORMAT.decode(bytes, KeyLog::read);
  }

  private static KeyLog read(ByteReader in) {
    var log = new KeyLog();
    for (int left = in.readCount(); left > 0; left--) {
      log.tables.put(
          new TableId(SchemaEncoding.readNames(in)),
          new TableKey(
              SchemaEncoding.read(in),
              SchemaEncoding.readNames(in),
              SchemaEncoding.readKeyDerivation(in)));
    }
    return log;
  }
}
