package dev.beamcdc.io.debezium.database;

import com.google.common.base.Splitter;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A live source's settings, as the user gave them.
 *
 * @param properties under Debezium's names; they include the password
 */
public record CaptureSettings(
    Vendor vendor, TableSelection tables, Startup startup, Map<String, String> properties)
    implements Serializable {

  public static final String HOSTNAME = "database.hostname";
  public static final String PORT = "database.port";
  public static final String USER = "database.user";
  public static final String PASSWORD = "database.password";
  public static final String SLOT = "slot.name";
  public static final String SERVER_ID = "database.server.id";
  public static final String EXCLUDED_COLUMNS = "column.exclude.list";
  public static final String INCLUDED_COLUMNS = "column.include.list";

  /** How long a server may be silent before the job reports it and connects again. */
  public static final Duration NETWORK_TIMEOUT = Duration.ofSeconds(40);

  private static final List<String> DRIVER_PREFIXES = List.of("database.", "driver.");
  private static final Set<String> NOT_FOR_DRIVER =
      Set.of(HOSTNAME, PORT, USER, PASSWORD, SERVER_ID);

  public CaptureSettings {
    properties = Map.copyOf(properties);
  }

  public CaptureSettings with(String key, String value) {
    Map<String, String> changed = new HashMap<>(properties);
    changed.put(key, value);
    return new CaptureSettings(vendor, tables, startup, changed);
  }

  public CaptureSettings withTables(TableSelection selection) {
    return new CaptureSettings(vendor, selection, startup, properties);
  }

  public CaptureSettings withStartup(Startup other) {
    return new CaptureSettings(vendor, tables, other, properties);
  }

  /** Empty if it is not set. */
  public String get(String key) {
    return properties.getOrDefault(key, "");
  }

  /** Whether the job may read the tables' rows. */
  public boolean takesSnapshot() {
    return startup.point() == Startup.Point.SNAPSHOT_THEN_LOG || !followsLog();
  }

  public boolean followsLog() {
    return startup.point() != Startup.Point.SNAPSHOT_ONLY;
  }

  /** What tells the job from others: its server, and its slot or else its tables. */
  public List<String> identity() {
    String server = get(HOSTNAME).toLowerCase(Locale.ROOT) + ":" + get(PORT);
    return List.of(server, vendor == Vendor.POSTGRES ? get(SLOT) : tables.included());
  }

  /** The user's properties for the JDBC driver, without their prefix. */
  public Map<String, String> driverProperties() {
    Map<String, String> found = new HashMap<>();
    for (String prefix : DRIVER_PREFIXES) {
      properties.forEach(
          (key, value) -> {
            if (key.startsWith(prefix) && !NOT_FOR_DRIVER.contains(key)) {
              found.put(key.substring(prefix.length()), value);
            }
          });
    }
    return found;
  }

  /** Tests a name of the form {@code schema.table.column}, in any letter case, as Debezium does. */
  public Predicate<String> excludedColumns() {
    Predicate<String> excluded = anyOf(get(EXCLUDED_COLUMNS));
    String included = get(INCLUDED_COLUMNS);
    return included.isBlank() ? excluded : excluded.or(anyOf(included).negate());
  }

  /** A comma that is part of a regular expression has a backslash before it. */
  public static Predicate<String> anyOf(String regexes) {
    return Splitter.onPattern("(?<!\\\\),")
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(regexes)
        .map(regex -> Pattern.compile(regex.replace("\\,", ","), Pattern.CASE_INSENSITIVE))
        .map(Pattern::asMatchPredicate)
        .reduce(name -> false, Predicate::or);
  }

  /** Leaves the secrets out. */
  @Override
  public String toString() {
    return vendor.type + " at " + get(HOSTNAME) + ":" + get(PORT);
  }
}
