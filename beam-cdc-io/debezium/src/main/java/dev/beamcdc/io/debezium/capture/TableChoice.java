package dev.beamcdc.io.debezium.capture;

import static java.util.stream.Collectors.toSet;

import dev.beamcdc.change.TableId;
import dev.beamcdc.change.rule.WithheldTableException;
import dev.beamcdc.io.debezium.database.CaptureException;
import dev.beamcdc.io.debezium.database.CaptureSettings;
import dev.beamcdc.io.debezium.database.Catalog;
import dev.beamcdc.io.debezium.database.Problem;
import dev.beamcdc.io.debezium.database.SourceTable;
import dev.beamcdc.io.debezium.database.Vendor;
import dev.beamcdc.syntax.MistakeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides which tables are captured. Threads share it. */
public final class TableChoice {
  /** The copies that gh-ost and pt-online-schema-change make of a table. */
  private static final Pattern SHADOW_SUFFIX =
      Pattern.compile("(_\\d{14})?_(gho|ghc|ghk|del|new|old)$");

  /** The copy and the change log that pg_repack makes of a table, with their schema. */
  private static final Pattern REPACK_TABLE = Pattern.compile("repack\\.(table|log)_\\d+");

  private static final String MISFIT = "its rule does not fit its columns";

  private static final String REVIEW =
      "mask its columns or list them with beam-cdc check --review, and start the job again";
  private static final Problem NO_RULE =
      new Problem(
          "no rule matches it",
          "add a rule for it, list it in tables.exclude, or set unmatched-tables");

  /**
   * A catalog's tables.
   *
   * @param existing the names of all, whether they are captured or not
   * @param held those that would be captured but for these problems
   */
  public record Choice(
      Set<TableId> existing, List<SourceTable> captured, Map<TableId, List<Problem>> held) {
    /** Whether the table could be captured, if only its rules fitted it. */
    boolean isHeldByRules(TableId table) {
      return held.getOrDefault(table, List.of()).stream()
          .anyMatch(it -> it.cause().startsWith(MISFIT) || it.fix().equals(REVIEW));
    }
  }

  private final CaptureSettings settings;
  private final Downstream downstream;
  private final Predicate<TableId> selected;

  /**
   * The last catalog's tables, and the shadow tables among them. MariaDB can list its tables in the
   * middle of a swap, when the original is missing, and its copy must not then pass for a new
   * table.
   */
  private volatile Set<TableId> earlierNames = Set.of();

  private volatile Set<TableId> earlierShadows = Set.of();

  public TableChoice(CaptureSettings settings, Downstream downstream) {
    this.settings = settings;
    this.downstream = downstream;
    this.selected = settings.tables().matcher();
  }

  /** The tables that the job is meant to capture, whether it can or not. */
  public List<SourceTable> wanted(Catalog catalog) {
    return catalog.selected().stream()
        .filter(table -> isWanted(table.id(), catalog.names()::contains))
        .toList();
  }

  /** What stands in the way of a first launch, apart from the rules. */
  public List<Problem> problems(Catalog catalog) {
    List<Problem> problems = new ArrayList<>(settings.tables().problemsWith(catalog.names()));
    wanted(catalog).forEach(table -> problems.addAll(table.problems()));
    return problems;
  }

  Choice choose(Catalog catalog, Predicate<TableId> allowed) {
    List<SourceTable> captured = new ArrayList<>();
    Map<TableId, List<Problem>> held = new LinkedHashMap<>();
    for (SourceTable table : wanted(catalog)) {
      if (allowed.test(table.id())) {
        List<Problem> problems = problemsOf(table);
        if (problems.isEmpty()) {
          captured.add(table);
        } else {
          held.put(table.id(), problems);
        }
      }
    }
    earlierShadows =
        catalog.names().stream()
            .filter(name -> isShadow(name, catalog.names()::contains))
            .collect(toSet());
    earlierNames = catalog.names();
    return new Choice(catalog.names(), captured, held);
  }

  /**
   * As {@link #choose}, for a job that has no checkpoint and so holds back only what is not
   * reviewed.
   */
  Choice chooseAll(Catalog catalog) {
    CaptureException.refuse(settings, problems(catalog));
    Choice choice = choose(catalog, table -> true);
    List<Problem> ofRules = new ArrayList<>();
    choice
        .held()
        .forEach(
            (table, problems) ->
                problems.stream()
                    // A job that goes on can load the table once it is reviewed.
                    .filter(it -> !it.fix().equals(REVIEW) || !settings.followsLog())
                    .forEach(
                        it ->
                            ofRules.add(
                                new Problem("table " + table + ": " + it.cause(), it.fix()))));
    CaptureException.refuse(settings, ofRules);
    return choice;
  }

  /** For a table that the log shows before the catalog does. */
  boolean captures(TableId table, Predicate<TableId> exists) {
    return selected.test(table) && isWanted(table, exists) && !downstream.lacksRuleFor(table);
  }

  private boolean isWanted(TableId table, Predicate<TableId> exists) {
    return !isShadow(table, exists) && !downstream.discards(table);
  }

  private boolean isShadow(TableId table, Predicate<TableId> exists) {
    if (settings.vendor() == Vendor.POSTGRES) {
      return REPACK_TABLE.matcher(table.schemaName() + "." + table.tableName()).matches();
    }
    Matcher suffix = SHADOW_SUFFIX.matcher(table.tableName());
    if (!suffix.find()) {
      return false;
    }
    // The tools add underscores until the name is free.
    String name = table.tableName().substring(0, suffix.start());
    while (name.length() > 1 && name.startsWith("_")) {
      name = name.substring(1);
      TableId original = TableId.of(table.schemaName(), name);
      if (exists.test(original) || earlierNames.contains(original)) {
        return true;
      }
    }
    return earlierShadows.contains(table);
  }

  /** For a status, which the sink stores. A mistake can quote its rule, with a secret in it. */
  static Problem withoutRuleText(Problem problem) {
    return problem.cause().startsWith(MISFIT)
        ? new Problem(MISFIT + " (the command check shows why)", problem.fix())
        : problem;
  }

  private List<Problem> problemsOf(SourceTable table) {
    if (downstream.lacksRuleFor(table.id())) {
      return List.of(NO_RULE);
    }
    if (!table.problems().isEmpty()) {
      return table.problems();
    }
    try {
      downstream.outputs(table.id(), table.schema());
      return List.of();
    } catch (WithheldTableException e) {
      return List.of(new Problem(String.valueOf(e.getMessage()), REVIEW));
    } catch (MistakeException e) {
      if (!settings.takesSnapshot()) {
        // A table that cannot be loaded would lose its changes while held, so its rule fails the
        // job.
        return List.of();
      }
      return List.of(
          new Problem(
              MISFIT + " (" + e.mistakes().get(0).message() + ")",
              "edit the rule, and start the job again"));
    }
  }
}
