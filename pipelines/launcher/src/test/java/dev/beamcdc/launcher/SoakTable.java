package dev.beamcdc.launcher;

import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A source table of a {@link Soak}. Each begins with the columns {@code id}, {@code n}, {@code v}
 * and the hidden {@code email}. Those that migrations add for the writers start with {@code c}.
 */
final class SoakTable {
  /** Every value that a rule hides has this in it. */
  static final String HIDDEN = "~hush~";

  /** The values of {@code n} are below this. */
  static final int NUMBERS = 40;

  enum Kind {
    /** It has no cause for a reload, which would mend a lost change. */
    STEADY,
    PLAIN,
    /** Its key is text, and hidden. */
    SECRET_KEY,
    KEYLESS,
    PARTITIONED,
    /** Its {@code n} is unique, also in a sink that has indexes. */
    UNIQUE,
    PARENT,
    /** Its {@code n} refers to the parent, with cascades. */
    CHILD,
    /** These share one rule, so they can come, go and swap their names. */
    GUEST,
    /** A guest that inherits from the steady table. */
    HEIR
  }

  /** The kinds whose columns and rules change. */
  static final List<Kind> CHANGING =
      List.of(Kind.PLAIN, Kind.SECRET_KEY, Kind.KEYLESS, Kind.PARTITIONED, Kind.CHILD, Kind.GUEST);

  final String name;
  final Kind kind;

  /** The rule masks them all. */
  final List<String> hidden = new CopyOnWriteArrayList<>(List.of("email"));

  /** The added columns that take a small number. */
  volatile List<String> added = List.of();

  SoakRule rule = SoakRule.FIRST;

  SoakTable(String name, Kind kind) {
    this.name = name;
    this.kind = kind;
  }

  /** How many keys the writers choose from. */
  int keys() {
    return switch (kind) {
      case STEADY -> 1500;
      case PARENT -> NUMBERS;
      case UNIQUE -> NUMBERS / 2;
      default -> 120;
    };
  }

  String key(int number) {
    return kind == Kind.SECRET_KEY
        ? "'" + HIDDEN + (1000 + number) + "'"
        : String.valueOf(kind == Kind.KEYLESS ? number % 8 : number);
  }

  /** The columns that {@link #row} has values for. */
  String insertColumns() {
    return "(id, n, v, " + hidden.get(0) + ")";
  }

  String row(int key, Random random) {
    return "(%s, %s, %s, %s)"
        .formatted(key(key), random.nextInt(NUMBERS), text("", random), text(HIDDEN, random));
  }

  /** A literal. PostgreSQL stores the long ones apart, and does not log them if they stay. */
  String text(String prefix, Random random) {
    // Few values give a table without a key equal rows.
    String word = prefix + "é" + random.nextInt(kind == Kind.KEYLESS ? 2 : 1_000_000);
    int choice = random.nextInt(kind == Kind.STEADY ? 50 : 12);
    return choice == 0 ? "NULL" : "'" + word + (choice == 1 ? "x".repeat(2500) : "") + "'";
  }
}
