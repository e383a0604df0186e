package dev.beamcdc.io.debezium.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.beamcdc.change.NativeType;
import dev.beamcdc.io.debezium.database.CatalogConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A type as the catalog has it.
 *
 * @param base the type under any domains
 * @param baseName that type as SQL, without a length
 * @param domainModifier the length or precision that a domain gives it
 * @param closedSchema the type's schema as SQL, if the user may not use it; else empty
 * @param labels those of an enum, or of an array's enum elements
 * @param parts all else that its values' text depends on
 * @param custom how a sink finds or makes the base type, unless that is built in
 */
record PostgresType(
    long oid,
    long base,
    String baseName,
    int domainModifier,
    String closedSchema,
    Set<String> labels,
    List<Part> parts,
    NativeType custom) {
  /** The types below it have the same OID on every server. */
  private static final int FIRST_UNSTABLE_OID = 10_000;

  /**
   * An enum's label or a composite's field, at any depth.
   *
   * @param oid a label's, which is higher for those that were added later; 0 for a field
   */
  record Part(long oid, String version) {}

  private record Entry(
      long base,
      int modifier,
      String name,
      String closedSchema,
      List<Long> inner,
      Set<String> labels,
      List<Part> parts,
      NativeType custom) {}

  /** The JSON hides that multiranges came only with version 14. */
  private static final String TYPES =
      """
      SELECT t.oid, t.typbasetype, t.typtypmod, format_type(t.oid, -1),
        CASE WHEN has_schema_privilege(t.typnamespace, 'USAGE') THEN ''
          ELSE t.typnamespace::regnamespace::text END,
        ARRAY(SELECT u::int8 FROM (VALUES (t.typbasetype), (t.typelem)
          UNION SELECT atttypid FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0
          UNION SELECT rngsubtype FROM pg_range r WHERE t.typtype IN ('r', 'm')
            AND t.oid IN (rngtypid, (to_jsonb(r) ->> 'rngmultitypid')::oid)) v(u)
          WHERE u >= 10000 OR u = t.typbasetype AND u > 0 ORDER BY u),
        ARRAY(SELECT oid || ' ' || xmin::text FROM pg_enum WHERE enumtypid = t.oid
          UNION ALL SELECT '0 ' || t.oid || '.' || attnum FROM pg_attribute
          WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped ORDER BY 1),
        ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = e.oid ORDER BY enumsortorder),
        ARRAY(SELECT oid::int8 FROM pg_enum WHERE enumtypid = e.oid ORDER BY enumsortorder),
        e.typtype IN ('b', 'e'), n.nspname, e.typname, e.oid <> t.oid
      FROM unnest(?::oid[]) wanted JOIN pg_type t ON t.oid = wanted
        JOIN pg_type e ON e.oid = CASE WHEN t.typcategory = 'A' AND t.typelem <> 0 THEN t.typelem ELSE t.oid END
        JOIN pg_namespace n ON n.oid = e.typnamespace
      """;

  /** Takes one query for each level at which types are nested. */
  static Map<Long, PostgresType> read(CatalogConnection sql, Set<Long> oids) throws SQLException {
    Map<Long, Entry> entries = new HashMap<>();
    for (Set<Long> wanted = oids; !wanted.isEmpty(); ) {
      Set<Long> inner = new HashSet<>();
      for (var found :
          sql.query(
              TYPES,
              row -> Map.entry(row.getLong(1), entry(row)),
              (Object) Longs.toArray(wanted))) {
        entries.put(found.getKey(), found.getValue());
        inner.addAll(found.getValue().inner());
      }
      inner.removeAll(entries.keySet());
      wanted = inner;
    }
    return Maps.toMap(oids, oid -> resolve(oid, entries));
  }

  private static Entry entry(ResultSet row) throws SQLException {
    List<Part> parts = new ArrayList<>();
    for (String part : (String[]) row.getArray(7).getArray()) {
      parts.add(new Part(Long.parseLong(part.substring(0, part.indexOf(' '))), part));
    }
    List<Long> inner = List.of((Long[]) row.getArray(6).getArray());
    return new Entry(
        row.getLong(2),
        row.getInt(3),
        row.getString(4),
        row.getString(5),
        inner,
        Set.of((String[]) row.getArray(8).getArray()),
        parts,
        custom(row));
  }

  /** A sink's composite or range of the same name may have other parts, so those are left out. */
  private static NativeType custom(ResultSet row) throws SQLException {
    if (!row.getBoolean(10)) {
      return NativeType.unknown(NativeType.POSTGRES);
    }
    String[] texts = (String[]) row.getArray(8).getArray();
    Long[] ids = (Long[]) row.getArray(9).getArray();
    List<NativeType.Label> labels =
        IntStream.range(0, ids.length)
            .mapToObj(i -> new NativeType.Label(ids[i], texts[i]))
            .toList();
    return new NativeType(
        NativeType.POSTGRES,
        row.getString(11),
        row.getString(12),
        List.of(),
        row.getBoolean(13),
        "",
        labels);
  }

  private static PostgresType resolve(long oid, Map<Long, Entry> entries) {
    Entry entry = requireNonNull(entries.get(oid));
    if (entry.base() != 0) {
      PostgresType under = resolve(entry.base(), entries);
      int modifier = Math.max(entry.modifier(), under.domainModifier);
      return new PostgresType(
          oid,
          under.base,
          under.baseName,
          modifier,
          under.closedSchema,
          under.labels,
          under.parts,
          under.custom);
    }
    List<Part> parts = new ArrayList<>(entry.parts());
    entry.inner().forEach(inner -> parts.addAll(resolve(inner, entries).parts));
    return new PostgresType(
        oid,
        oid,
        entry.name(),
        ColumnTypes.UNMODIFIED,
        entry.closedSchema(),
        entry.labels(),
        parts,
        entry.custom());
  }

  /** That of a column with this modifier. A domain counts as its base type. */
  NativeType nativeType(int modifier) {
    return base < FIRST_UNSTABLE_OID
        ? nativeType(base, isDomain() ? domainModifier : modifier)
        : custom;
  }

  /** That of a type which the catalog has not described. */
  static NativeType nativeType(long oid, int modifier) {
    return oid < FIRST_UNSTABLE_OID
        ? new NativeType(
            NativeType.POSTGRES, "", Long.toString(oid), List.of(modifier), false, "", List.of())
        : NativeType.unknown(NativeType.POSTGRES);
  }

  boolean isDomain() {
    return oid != base;
  }

  boolean isArray() {
    return baseName.endsWith("[]");
  }

  long lastLabel() {
    return parts.stream().mapToLong(Part::oid).max().orElse(0);
  }

  /** A hash of its parts, without the labels that came after one. It is 0 if there are none. */
  long hashUpTo(long lastLabel) {
    String all =
        parts.stream().filter(it -> it.oid <= lastLabel).map(Part::version).collect(joining(","));
    return all.isEmpty() ? 0 : Hashing.sha256().hashString(all, UTF_8).asLong();
  }
}
