package dev.beamcdc.launcher;

import static dev.beamcdc.launcher.Soak.pick;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.beamcdc.launcher.SoakTable.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The schema changes of a {@link Soak}. It plays every kind before it repeats one. */
final class SoakMigrations {
  private static final List<String> TYPES =
      List.of("INT", "BIGINT", "DECIMAL(12, 2)", "VARCHAR(20)");
  private static final List<String> NAMES = List.of("c1", "c2", "c3", "c4", "c5");

  private static final List<String> POSTGRES_TYPES =
      List.of(
          "text[] NOT NULL DEFAULT '{}'",
          "timestamptz DEFAULT now()",
          "uuid DEFAULT gen_random_uuid()",
          "interval DEFAULT '1 year 2 days 03:00:00'",
          "float8 DEFAULT 0.1::float8 + 0.2::float8",
          "bytea DEFAULT '\\x00ff5c41'",
          "boolean DEFAULT true");

  private static final List<String> MARIADB_TYPES =
      List.of(
          "TIMESTAMP NULL DEFAULT '2020-01-01 12:00:00'",
          "DATETIME(3) DEFAULT NOW(3)",
          "VARCHAR(9) CHARSET latin1 DEFAULT 'é''s'",
          "VARCHAR(9) CHARSET euckr DEFAULT '똠'",
          "ENUM('x\\\\y', 'z') NOT NULL",
          "TEXT COMPRESSED DEFAULT (REPEAT('a', 150))",
          "TEXT UNIQUE");

  /** The rows or the columns do not allow the change. */
  private static final String REFUSAL = "(22|23|01).*";

  /** Null if the change does not apply to this table now. */
  private interface Migration {
    List<String> statements(SoakTable table, List<String> columns) throws SQLException;
  }

  private record Entry(List<Kind> kinds, Migration migration) {}

  private final SoakSource source;
  private final SoakRecord record;
  private final Random random;
  private final boolean isPostgres;
  private final Map<String, Entry> migrations = new TreeMap<>();
  private final List<String> deck = new ArrayList<>();

  SoakMigrations(SoakSource source, SoakRecord record, Random random) {
    this.source = source;
    this.record = record;
    this.random = random;
    isPostgres = source.isPostgres;
    offerColumnChanges();
    offerTableChanges();
    if (isPostgres) {
      offerPostgresChanges();
    } else {
      offerMariadbChanges();
    }
  }

  private void offer(String name, Migration migration, Kind... kinds) {

    migrations.put(
        name, new Entry(kinds.length == 0 ? SoakTable.CHANGING : List.of(kinds), migration));
  }

  private void offerColumnChanges() {
    offer("nullable column", (t, all) -> add(t, all, pick(TYPES, random)));
    offer(
        "column with a default",
        (t, all) -> add(t, all, pick(TYPES, random) + " NOT NULL DEFAULT '7'"));
    offer(
        "default set afterwards",
        (t, all) ->
            unused(all)
                .findFirst()
                .map(name -> alter(t, "ADD " + name + " INT", "ALTER " + name + " SET DEFAULT 5"))
                .orElse(null));
    offer(
        "column of a rarer type",
        (t, all) ->
            toggle(t, all, "rare", pick(isPostgres ? POSTGRES_TYPES : MARIADB_TYPES, random)),
        Kind.PLAIN,
        Kind.SECRET_KEY,
        Kind.GUEST,
        Kind.KEYLESS);
    offer(
        "generated column",
        (t, all) -> toggle(t, all, "size", "INT GENERATED ALWAYS AS (CHAR_LENGTH(v)) STORED"));
    offer(
        "existing column added again",
        (t, all) ->
            alter(
                t,
                "ADD COLUMN IF NOT EXISTS "
                    + t.hidden.get(0)
                    + " TEXT"
                    + (isPostgres ? "" : " AFTER id")));
    offer(
        "dropped column",
        (t, all) -> t.added.isEmpty() ? null : alter(t, "DROP " + pick(t.added, random)));
    offer(
        "column dropped and added",
        (t, all) ->
            t.added.isEmpty()
                ? null
                : alter(t, "DROP " + t.added.get(0), "ADD " + t.added.get(0) + " INT"));
    offer(
        "renamed column",
        (t, all) ->
            t.added.isEmpty()
                ? null
                : unused(all)
                    .findFirst()
                    .map(name -> alter(t, "RENAME COLUMN " + pick(t.added, random) + " TO " + name))
                    .orElse(null));
    offer(
        "changed type",
        (t, all) ->
            t.added.isEmpty() ? null : retype(t, pick(t.added, random), pick(TYPES, random)));
  }

  private void offerTableChanges() {
    Kind[] standalone = {Kind.PLAIN, Kind.SECRET_KEY, Kind.KEYLESS, Kind.GUEST};
    offer(
        "truncate", (t, all) -> List.of("TRUNCATE " + t.name, source.fill(t, random)), standalone);
    offer("shadow table", this::shadow, standalone);
    offer("changed key", (t, all) -> rekey(t), Kind.PLAIN, Kind.GUEST);
    offer(
        "backup copy",
        (t, all) ->
            List.of(
                "DROP TABLE IF EXISTS backup", "CREATE TABLE backup AS SELECT * FROM " + t.name));
    offer(
        "index",
        (t, all) ->
            List.of(
                "CREATE INDEX by_n ON " + t.name + " (n, id)",
                "DROP INDEX by_n" + (isPostgres ? "" : " ON " + t.name)),
        standalone);
    offer(
        "rebuilt table",
        (t, all) -> List.of((isPostgres ? "VACUUM FULL " : "OPTIMIZE TABLE ") + t.name));
    offer(
        "new or dropped table",
        (t, all) -> toggle(new SoakTable("guest2", Kind.GUEST)),
        Kind.GUEST);
    offer(
        "swapped tables",
        (t, all) -> rename("guest0", "aside", "guest1", "guest0", "aside", "guest1"),
        Kind.GUEST);
    offer("dropped partition", (t, all) -> dropPartition(t), Kind.PARTITIONED);
    offer(
        "truncated partition",
        (t, all) ->
            List.of(
                (isPostgres ? "TRUNCATE parts_" : "ALTER TABLE parts TRUNCATE PARTITION p")
                    + random.nextInt(SoakSource.PARTITIONS)),
        Kind.PARTITIONED);
  }

  private void offerPostgresChanges() {
    offer(
        "new or dropped heir",
        (t, all) -> toggle(new SoakTable("guest_heir", Kind.HEIR)),
        Kind.STEADY);
    offer(
        "partition detached and attached",
        (t, all) ->
            List.of(
                "ALTER TABLE parts DETACH PARTITION parts_0",
                "UPDATE parts_0 SET v = 'detached' WHERE n < 20",
                "ALTER TABLE parts ATTACH PARTITION parts_0 " + source.bounds(0)),
        Kind.PARTITIONED);
    offer(
        "deferrable key for a while",
        (t, all) ->
            List.of(
                "ALTER TABLE children DROP CONSTRAINT children_pkey, ADD PRIMARY KEY (id) DEFERRABLE",
                "UPDATE children SET id = " + (t.keys() - 1) + " - id",
                "ALTER TABLE children DROP CONSTRAINT children_pkey, ADD PRIMARY KEY (id)"),
        Kind.CHILD);
    offer(
        "output settings",
        (t, all) ->
            Stream.of(
                    "intervalstyle = sql_standard",
                    "extra_float_digits = 0",
                    "bytea_output = escape")
                .map(setting -> "ALTER DATABASE shop SET " + setting)
                .toList(),
        Kind.STEADY);
  }

  private void offerMariadbChanges() {
    offer(
        "column added after a renamed one",
        (t, all) -> {
          List<String> free = unused(all).toList();
          return t.added.isEmpty() || free.size() < 2
              ? null
              : alter(
                  t,
                  "ADD %s INT DEFAULT 7 AFTER %s, CHANGE %s %2$s VARCHAR(20)"
                      .formatted(free.get(0), free.get(1), t.added.get(0)));
        });
  }

  /** Plays the next kind that the tables allow. */
  void play() throws SQLException {
    while (true) {
      if (deck.isEmpty()) {
        deck.addAll(migrations.keySet());
        Collections.shuffle(deck, random);
      }
      String name = deck.remove(0);
      Entry entry = migrations.get(name);
      List<SoakTable> tables = new ArrayList<>(source.tables(entry.kinds));
      Collections.shuffle(tables, random);
      for (SoakTable table : tables) {
        List<String> sql = entry.migration.statements(table, source.columns(table));
        if (sql != null && run("schema changes", name, sql)) {
          return;
        }
      }
    }
  }

  /** Renames, adds or drops a hidden column. The rule follows, so the job must be down. */
  void changeHiddenColumn() throws SQLException {
    SoakTable table = pick(source.tables(Kind.PLAIN, Kind.SECRET_KEY, Kind.KEYLESS), random);
    String first = table.hidden.get(0);
    if (random.nextInt(3) == 0) {
      String name = first.equals("email") ? "mail" : "email";
      run(
          "schema changes",
          "renamed hidden column",
          alter(table, "RENAME COLUMN " + first + " TO " + name));
      table.hidden.set(0, name);
      return;
    }
    String write =
        "UPDATE " + table.name + " SET ssn = CONCAT('" + SoakTable.HIDDEN + "', n) WHERE n < 9";
    if (table.hidden.remove("ssn")) {
      run(
          "schema changes",
          "dropped hidden column",
          List.of(write, "ALTER TABLE " + table.name + " DROP ssn"));
    } else {
      run(
          "schema changes",
          "new hidden column",
          List.of("ALTER TABLE " + table.name + " ADD ssn TEXT", write));
      table.hidden.add("ssn");
    }
  }

  /** Writes in a way that the log does not simply tell. */
  void writeObscurely() throws SQLException {
    String table = pick(source.tables(Kind.PLAIN, Kind.GUEST, Kind.SECRET_KEY), random).name;
    int n = random.nextInt(SoakTable.NUMBERS);
    String update = "UPDATE " + table + " SET v = 'obscure' WHERE n = " + n;
    String delete = "DELETE FROM " + table + " WHERE n = " + (n + 1);
    String end = random.nextBoolean() ? "COMMIT" : "ROLLBACK";
    int choice = isPostgres ? 0 : random.nextInt(3);
    if (choice == 0) {
      run(
          "unusual writes",
          "two-phase " + Ascii.toLowerCase(end),
          isPostgres
              ? List.of(
                  "BEGIN;" + update + ";" + delete + "; PREPARE TRANSACTION 'p'",
                  end + " PREPARED 'p'")
              : List.of(
                  "XA START 'p'",
                  update,
                  delete,
                  "XA END 'p'",
                  "XA PREPARE 'p'",
                  "XA " + end + " 'p'"));
    } else {
      String setting = choice == 1 ? "binlog_format = STATEMENT" : "binlog_row_image = MINIMAL";
      run("unusual writes", setting, List.of("SET SESSION " + setting, update, delete));
    }
  }

  private static Stream<String> unused(List<String> columns) {
    return NAMES.stream().filter(name -> !columns.contains(name));
  }

  private static List<String> alter(SoakTable table, String... clauses) {
    return Stream.of(clauses).map(clause -> "ALTER TABLE " + table.name + " " + clause).toList();
  }

  private static List<String> add(SoakTable table, List<String> columns, String type) {
    return unused(columns)
        .findFirst()
        .map(it -> alter(table, "ADD " + it + " " + type))
        .orElse(null);
  }

  private static List<String> toggle(SoakTable table, List<String> all, String name, String type) {
    return alter(table, all.contains(name) ? "DROP " + name : "ADD " + name + " " + type);
  }

  private List<String> toggle(SoakTable table) {
    if (source.tables.removeIf(it -> it.name.equals(table.name))) {
      return List.of("DROP TABLE " + table.name);
    }
    table.rule = source.tables(Kind.GUEST).get(0).rule;
    source.tables.add(table);
    return source.create(table, random);
  }

  private List<String> retype(SoakTable table, String column, String type) {
    String clause = isPostgres ? "ALTER %s TYPE %s USING %1$s::numeric + 1" : "MODIFY %s %s";
    return isPostgres
        ? alter(
            table,
            "ALTER "
                + column
                + " DROP DEFAULT, ALTER "
                + column
                + " DROP NOT NULL, "
                + clause.formatted(column, type))
        : alter(table, clause.formatted(column, type));
  }

  private List<String> rekey(SoakTable table) {
    String key = "ADD PRIMARY KEY " + pick(List.of("(id)", "(id)", "(n, id)"), random);
    String type = pick(List.of("INT", "BIGINT"), random);
    if (!isPostgres) {
      return alter(table, "MODIFY id " + type + ", DROP PRIMARY KEY, " + key);
    }
    String query =
        "SELECT conname FROM pg_constraint WHERE contype = 'p' AND conrelid = '%s'::regclass";
    String name = source.database.query(query.formatted(table.name)).get(0).get(0);
    return alter(table, "ALTER id TYPE " + type + ", DROP CONSTRAINT " + name + ", " + key);
  }

  /** As gh-ost alters a table. */
  private List<String> shadow(SoakTable table, List<String> all) {
    String copy = "_" + table.name + "_gho";
    String old = "_" + table.name + "_del";
    String columns = all.stream().filter(it -> !it.equals("size")).collect(joining(", "));
    List<String> sql = new ArrayList<>();
    sql.add(
        (isPostgres ? "CREATE TABLE %s (LIKE %s INCLUDING ALL)" : "CREATE TABLE %s LIKE %s")
            .formatted(copy, table.name));
    if (isPostgres && table.kind == Kind.KEYLESS) {
      sql.add("ALTER TABLE " + copy + " REPLICA IDENTITY FULL");
    }
    unused(all).limit(1).forEach(name -> sql.add("ALTER TABLE " + copy + " ADD " + name + " INT"));
    sql.add("INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s".formatted(copy, columns, table.name));
    sql.addAll(rename(table.name, old, copy, table.name));
    sql.add("DROP TABLE " + old);
    return sql;
  }

  /** Takes pairs of an old and a new name, and renames them at one moment. */
  private List<String> rename(String... names) {
    List<String> steps = new ArrayList<>();
    for (int i = 0; i < names.length; i += 2) {
      steps.add(
          (isPostgres ? "ALTER TABLE %s RENAME TO %s" : "%s TO %s")
              .formatted(names[i], names[i + 1]));
    }
    return List.of(
        isPostgres ? String.join("; ", steps) : "RENAME TABLE " + String.join(", ", steps));
  }

  private List<String> dropPartition(SoakTable table) {
    int last = SoakSource.PARTITIONS - 1;
    return isPostgres
        ? List.of(
            "DROP TABLE parts_" + last,
            "CREATE TABLE parts_" + last + " PARTITION OF parts " + source.bounds(last))
        : alter(table, "DROP PARTITION p" + last, "ADD PARTITION (" + source.bounds(last) + ")");
  }

  /** Returns false if the server refuses the first statement for what the rows hold. */
  private boolean run(String group, String name, List<String> statements) throws SQLException {
    record.note(
        group
            + ": "
            + name
            + " "
            + statements.stream().map(it -> Ascii.truncate(it, 140, "...")).toList());
    int done = 0;
    try (Connection session = source.database.connect();
        Statement statement = session.createStatement()) {
      while (done < statements.size()) {
        try {
          statement.execute(statements.get(done));
          done++;
        } catch (SQLException e) {
          String state = String.valueOf(e.getSQLState());
          if (done == 0 && state.matches(REFUSAL)) {
            record.note("refused: " + state);
            return false;
          } else if (!state.startsWith("40")) {
            throw e;
          } else if (statements.get(0).matches("(BEGIN|XA).*")) {
            record.note("refused: it lost a deadlock with a writer");
            return false;
          }
        }
      }
    }
    record.count(group, name);
    for (SoakTable table : source.tables) {
      table.added = source.columns(table).stream().filter(NAMES::contains).toList();
    }
    return true;
  }
}
