package dev.beamcdc.io.debezium;

import static com.google.common.base.Preconditions.checkState;

import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.rule.CompiledRules;
import dev.beamcdc.io.debezium.capture.Downstream;
import dev.beamcdc.io.debezium.capture.TableChoice;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.Catalog;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.SourceDatabase;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.Vendor;
import dev.beamcdc.syntax.MistakeException;
import dev.beamcdc.syntax.Mistakes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is checked of a database before a job is built. It changes nothing there. */
final class LaunchCheck {
  private LaunchCheck() {}

  /**
   * The tables that the job is meant to capture.
   *
   * @param resumes whether the job will hold back a table with a problem, and so may start
   * @throws CaptureException with each problem that prevents capture, and how to fix it
   */
  static List<SourceTable> tables(
      CaptureSettings settings, Downstream downstream, boolean resumes) {
    checkState(!settings.get(CaptureSettings.USER).isEmpty(), "call withCredentials");
    checkState(
        settings.vendor() != Vendor.POSTGRES
            || !settings.followsLog()
            || !settings.get(CaptureSettings.SLOT).isEmpty(),
        "call withSlotName");
    try (SourceDatabase database = SourceDatabases.connect(settings)) {
      List<Problem> problems = new ArrayList<>(database.problems());
      var choice = new TableChoice(settings, downstream);
      Catalog catalog;
      try {
        catalog = database.catalog();
      } catch (SQLException e) {
        // A server that is too old, for one, says more by its problems than by this failure.
        CaptureException.refuse(settings, problems);
        throw e;
      }
      if (!resumes) {
        problems.addAll(choice.problems(catalog));
      }
      CaptureException.refuse(settings, problems);
      return choice.wanted(catalog);
    } catch (SQLException e) {
      throw CaptureException.of(settings, e);
    }
  }

  /**
   * For a job that resumes. It holds back a table that its rule does not fit, but a rule that fits
   * none of its tables has more likely been mistyped.
   */
  static void checkEdited(Rules rules, Map<TableId, TableSchema> tables) {
    CompiledRules compiled = CompiledRules.of(rules);
    Map<List<Integer>, MistakeException> misfits = new LinkedHashMap<>();
    Set<List<Integer>> fitting = new HashSet<>();
    tables.forEach(
        (table, schema) -> {
          List<Integer> taking = compiled.rulesOf(table);
          try {
            if (!compiled.refuses(table)) {
              var unused = compiled.outputSchema(table, schema);
              fitting.add(taking);
            }
          } catch (MistakeException e) {
            misfits.putIfAbsent(taking, e);
          }
        });
    misfits.keySet().removeAll(fitting);
    Mistakes mistakes = new Mistakes();
    // A mask that was mistyped in an edit would have its table read again in the clear.
    compiled.policy().unmatchedIn(tables).forEach(mistakes::add);
    misfits.values().forEach(misfit -> misfit.mistakes().forEach(mistakes::add));
    mistakes.throwIfAny();
  }
}
