package dev.beamcdc.io.jdbc;

import dev.beamcdc.change.NativeType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** PostgreSQL's own types, those of the extensions that the server has, and enums. */
final class PostgresNativeTypes implements NativeTypes {
  private static final int UNMODIFIED = -1;

  /** The types in which a greater modifier holds all that a lesser one does. */
  private static final Pattern GROWING =
      Pattern.compile("(character varying|bit varying|time.*)(\\[])?");

  /** The types whose text means something else on another server, or is not their value. */
  private static final Pattern NOT_PORTABLE =
      Pattern.compile(
          "(money|reg.*|aclitem|pg_(?!lsn).*|\"char\"|int2vector|oidvector|\\?+)(\\[])?");

  private static final String CUSTOM =
      """
      SELECT format_type(CASE WHEN ?::boolean THEN t.typarray ELSE t.oid END, -1)
      FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace
      WHERE n.nspname = ? AND t.typname = ? AND t.typtype = ?::"char" AND has_schema_privilege(n.oid, 'USAGE')
      """;

  private final TargetConnection connection;
  private final Dialect dialect;
  private final Map<List<Object>, String> names = new HashMap<>();

  PostgresNativeTypes(TargetConnection connection) {
    this.connection = connection;
    this.dialect = connection.dialect;
  }

  @Override
  public Optional<Type> find(Column column) throws SQLException {
    if (!column.isFrom(NativeType.POSTGRES)) {
      return Optional.empty();
    }
    Optional<String> name =
        column.types().stream().allMatch(type -> type.schema().isEmpty())
            ? builtIn(column.types())
            : custom(column);
    return name.filter(it -> !column.findsRows() || PostgresTypes.hasEquality(it)).map(Type::of);
  }

  private Optional<String> builtIn(List<NativeType> types) throws SQLException {
    Set<String> families = new HashSet<>();
    TreeSet<Integer> modifiers = new TreeSet<>();
    for (NativeType type : types) {
      families.add(nameOf(type.name(), UNMODIFIED));
      modifiers.add(type.sizes().get(0));
    }
    if (families.equals(Set.of("json", "jsonb"))) {
      return Optional.of("json");
    }
    String family = families.iterator().next();
    if (families.size() > 1 || NOT_PORTABLE.matcher(family).matches()) {
      return Optional.empty();
    }
    String oid = types.get(0).name();
    if (modifiers.size() == 1 || GROWING.matcher(family).matches()) {
      return Optional.of(
          nameOf(oid, modifiers.contains(UNMODIFIED) ? UNMODIFIED : modifiers.last()));
    }
    return family.startsWith("interval") ? Optional.of(family) : Optional.empty();
  }

  private String nameOf(String oid, int modifier) throws SQLException {
    String name = names.get(List.of(oid, modifier));
    if (name == null) {
      name =
          connection
              .query("SELECT format_type(?::oid, ?)", row -> row.getString(1), oid, modifier)
              .get(0);
      names.put(List.of(oid, modifier), name);
    }
    return name;
  }

  private Optional<String> custom(Column column) throws SQLException {
    NativeType type = column.newest();
    // An extension's type may take different values for equal, as citext does.
    if (!hasOneName(column) || (column.findsRows() && type.labels().isEmpty())) {
      return Optional.empty();
    }
    return custom(type);
  }

  private Optional<String> custom(NativeType type) throws SQLException {
    return connection
        .query(
            CUSTOM,
            row -> row.getString(1),
            type.array(),
            type.schema(),
            type.name(),
            type.labels().isEmpty() ? "b" : "e")
        .stream()
        .findFirst();
  }

  private static boolean hasOneName(Column column) {
    return column.types().stream()
            .map(type -> List.of(type.schema(), type.name(), type.array()))
            .distinct()
            .count()
        == 1;
  }

  @Override
  public Optional<Type> provide(Column column) throws SQLException {
    boolean isEnum =
        column.isFrom(NativeType.POSTGRES)
            && hasOneName(column)
            && !column.newest().labels().isEmpty();
    return isEnum && !new PostgresEnum(connection, column.newest()).follow(column.types())
        ? Optional.empty()
        : find(column);
  }

  @Override
  public boolean widen(String table, TargetColumn column, Type from, Type to) throws SQLException {
    String name = dialect.quote(column.name());
    // A cast to text would drop the padding of a char, and add a mask to an inet.
    String value =
        to.sqlType().equals("text") && !column.sqlType().startsWith("character varying")
            ? "CASE WHEN %1$s IS NOT NULL THEN concat(%1$s) END".formatted(name)
            : name + (to.sqlType().equals("boolean") ? "::int::" : "::") + to.sqlType();
    String alter = "ALTER TABLE %s ALTER %s TYPE %s".formatted(table, name, to.sqlType());
    // A generated column takes no USING.
    return connection
        .tryToAlter(
            () ->
                PostgresViews.alterUnder(
                    connection,
                    table,
                    column.name(),
                    column.isWritable() ? alter + " USING " + value : alter))
        .isEmpty();
  }

  /** A row from before a label was renamed may arrive after the rename. */
  @Override
  public boolean admit(String table, TargetColumn column, NativeType type, String value)
      throws SQLException {
    return type.vendor().equals(NativeType.POSTGRES)
        && custom(type).filter(column.sqlType()::equalsIgnoreCase).isPresent()
        && new PostgresEnum(connection, type).addLabelsIn(value);
  }
}
