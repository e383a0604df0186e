package dev.beamcdc.launcher.verify;

import dev.beamcdc.beam.verify.TableVerdict;
import dev.beamcdc.beam.verify.Verification;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.console.Printer.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Prints a line for each table, with details under it, and then a line for all. */
record VerifyReport(Printer printer) {
  void print(Verification.Result result) {
    result.tables().forEach(this::print);
    List<String> parts = new ArrayList<>();
    add(parts, count(result, it -> it.isRight() && it.repaired() == 0), "equal");
    add(parts, count(result, it -> it.isRight() && it.repaired() > 0), "repaired");
    add(parts, count(result, it -> !it.isRight() && it.obstacle().isEmpty()), "different");
    add(parts, count(result, it -> it.obstacle().isPresent()), "not verified");
    printer.line(Style.BOLD, "Tables: " + String.join(", ", parts) + ".");
    if (result.mayBeBehind() && count(result, it -> wrongRows(it) > 0) > 0) {
      printer.line("No job is running, so differences may be changes that were not copied yet.");
    }
  }

  private static long count(Verification.Result result, Predicate<TableVerdict> test) {
    return result.tables().stream().filter(test).count();
  }

  private static long wrongRows(TableVerdict table) {
    return table.missing() + table.extra() + table.differing();
  }

  private void print(TableVerdict table) {
    if (table.obstacle().isPresent()) {
      printer.line(Style.YELLOW, table.table() + ": not verified: " + table.obstacle().get());
      return;
    }
    List<String> parts = new ArrayList<>();
    add(parts, table.missing(), "missing");
    add(parts, table.extra(), "extra");
    add(parts, table.differing(), "differing");
    if (parts.isEmpty()) {
      parts.add(table.changing() == 0 ? "equal" : "no fault found");
    }
    add(parts, table.repaired(), "repaired");
    add(parts, table.changing(), "kept changing");
    printer.line(
        table.isRight() ? Style.GREEN : Style.RED,
        "%s: %s %s, %s"
            .formatted(
                table.table(),
                number(table.rows()),
                table.rows() == 1 ? "row" : "rows",
                String.join(", ", parts)));
    if (!table.columns().isEmpty()) {
      printer.list(
          Style.PLAIN,
          "  columns that differ: ",
          table.columns().entrySet().stream()
              .map(column -> column.getKey() + " (" + number(column.getValue()) + ")")
              .toList());
    }
    for (String example : table.examples()) {
      printer
          .out()
          .println(Printer.truncate(printer.printable("  " + example), 4 * printer.width()));
    }
    table.notes().forEach(note -> printer.line(Style.FAINT, "  " + note));
  }

  private static void add(List<String> parts, long count, String what) {
    if (count > 0) {
      parts.add(number(count) + " " + what);
    }
  }

  private static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }
}
