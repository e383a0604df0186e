package dev.beamcdc.change.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.beamcdc.change.ParsedRule;
import dev.beamcdc.change.Rules;
import dev.beamcdc.change.TableId;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.change.UnmatchedTables;
import dev.beamcdc.function.Environment;
import dev.beamcdc.function.Extension;
import dev.beamcdc.function.FunctionDefinition;
import dev.beamcdc.function.catalog.FunctionCatalog;
import dev.beamcdc.function.declaration.DeclaredFunction;
import dev.beamcdc.syntax.Expression;
import dev.beamcdc.syntax.FieldPath;
import dev.beamcdc.syntax.ProjectionItem;
import dev.beamcdc.syntax.Syntax;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;

/**
 * A digest of all that decides what rules make of a table's rows, by which a live source notices an
 * edit. Spacing, descriptions and other tables' rules do not count. Checkpoints hold it, so
 * computing it differently would reload every table.
 */
public final class RuleFingerprint {
  private final Hasher digest = Hashing.sha256().newHasher();
  private final Set<String> called = new HashSet<>();

  private RuleFingerprint() {}

  /** Of the masks and the reviewed columns, only what they say of these columns counts. */
  public static long of(Rules rules, TableId table, List<String> columns) {
    return read(rules, table, columns).digest.hash().asLong();
  }

  /** The mask key's check value if the table's rows depend on that key, and otherwise 0. */
  static long maskCheck(Rules rules, TableId table, List<String> columns) {
    Environment environment = rules.environment();
    return environment.maskKeyCheck() != 0 && read(rules, table, columns).usesMaskKey(environment)
        ? environment.maskKeyCheck()
        : 0;
  }

  /** The mask key's check value if any rule or mask uses that key, and otherwise 0. */
  public static long maskCheck(Rules rules) {
    var fingerprint = new RuleFingerprint();
    rules.transforms().forEach(fingerprint::add);
    CompiledRules.of(rules)
        .policy()
        .patterns()
        .forEach(it -> fingerprint.add(it.mask().expression()));
    return fingerprint.usesMaskKey(rules.environment()) ? rules.environment().maskKeyCheck() : 0;
  }

  /** Whether these rules or masks call a keyed function. */
  static boolean usesMaskKey(List<ParsedRule> rules, TablePolicy policy, Environment environment) {
    if (environment.maskKeyCheck() == 0) {
      return false;
    }
    var fingerprint = new RuleFingerprint();
    rules.forEach(parsed -> fingerprint.add(parsed.rule()));
    fingerprint.add(policy);
    return fingerprint.usesMaskKey(environment);
  }

  private static RuleFingerprint read(Rules rules, TableId table, List<String> columns) {
    CompiledRules compiled = CompiledRules.of(rules);
    var fingerprint = new RuleFingerprint();
    List<Integer> taking = compiled.rulesOf(table);
    taking.forEach(rule -> fingerprint.add(rules.transforms().get(rule)));
    if (taking.isEmpty() && !rules.transforms().isEmpty()) {
      fingerprint.add(rules.unmatchedTables() == UnmatchedTables.DROP ? "dropped" : "");
    }
    fingerprint.add(compiled.policy().of(table, columns));
    fingerprint.add(rules.environment());
    compiled.router().targets(table).forEach(target -> fingerprint.add("to " + target));
    return fingerprint;
  }

  private void add(TablePolicy policy) {
    new TreeMap<>(policy.masks())
        .forEach(
            (column, mask) -> {
              if (!mask.keepsValue()) {
                add("mask " + column);
                add(mask.expression());
              }
            });
    policy.withheld().stream().sorted().forEach(column -> add("withheld " + column));
  }

  private void add(TransformRule rule) {
    ParsedRule parsed = ParsedRule.of(rule);
    add(rule.softDelete() ? "soft rule" : "rule");
    for (ProjectionItem item : parsed.syntax().projection()) {
      if (item instanceof ProjectionItem.OneColumn column) {
        add(column.alias() == null ? "column" : "as " + column.alias().name());
        if (column.field() != null) {
          add("field", column.field());
        }
        add(column.expression());
      } else if (item instanceof ProjectionItem.AllColumns all) {
        add("*");
        all.except().forEach(this::add);
        all.exceptFields().forEach(path -> add("except", path));
      } else if (item instanceof ProjectionItem.AllFields all) {
        add("fields of", all.row());
        all.except().forEach(path -> add("except", path));
      }
    }
    if (rule.filter() != null) {
      add("where");
      add(Syntax.expression(rule.filter()));
    }
    parsed.primaryKeys().names().forEach(name -> add("key " + name.text()));
    parsed.partitionKeys().names().forEach(name -> add("partition " + name.text()));
  }

  private void add(String role, FieldPath path) {
    add(role);
    path.names().forEach(this::add);
  }

  private void add(Expression expression) {
    add(KeyExpressions.text(expression));
    noteCalls(expression);
  }

  private void noteCalls(Expression expression) {
    if (expression instanceof Expression.FunctionCall call) {
      called.add(call.function().toUpperCase(Locale.ROOT));
      call.arguments().forEach(this::noteCalls);
    }
  }

  private void add(Environment environment) {
    if (!called.isEmpty()) {
      add("zone " + environment.zone().normalized().getId());
    }
    environment.extensions().stream()
        .filter(it -> it.functions().stream().anyMatch(this::isCalled))
        .map(Extension::code)
        .sorted()
        .forEach(this::add);
    if (usesMaskKey(environment)) {
      add("mask key " + environment.maskKeyCheck());
    }
  }

  private boolean usesMaskKey(Environment environment) {
    FunctionCatalog functions = FunctionCatalog.of(environment);
    return called.stream()
        .flatMap(name -> functions.find(name).stream())
        .anyMatch(function -> function instanceof DeclaredFunction declared && declared.isKeyed());
  }

  private boolean isCalled(FunctionDefinition function) {
    return called.contains(function.name().toUpperCase(Locale.ROOT));
  }

  private void add(String part) {
    if (!part.isEmpty()) {
      digest.putInt(part.length()).putString(part, UTF_8);
    }
  }
}
