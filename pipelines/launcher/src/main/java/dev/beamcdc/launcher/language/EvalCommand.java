package dev.beamcdc.launcher.language;

import dev.beamcdc.change.TableSchema;
import dev.beamcdc.change.TransformRule;
import dev.beamcdc.function.Environment;
import dev.beamcdc.launcher.config.UdfDebugging;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.failure.UsageException;
import dev.beamcdc.syntax.SourceText;
import dev.beamcdc.tooling.Language;
import dev.beamcdc.tooling.RuleTrial;
import dev.beamcdc.types.DataType;
import dev.beamcdc.types.JsonValues;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "eval", description = "Print an expression's type and value.")
public final class EvalCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(arity = "0..1", paramLabel = "EXPRESSION", description = "Such as \"UPPER('beam')\".")
  @Nullable String expression;

  @Option(
      names = "--jsonl",
      description = "Answer each line of JSON on standard input with a line of JSON.")
  boolean jsonl;

  @Option(
      names = "--mask-key",
      paramLabel = "KEY",
      description = "The key for MASK_ID, FAKE, SCRAMBLE and SHIFT_DATE in the expression.")
  @Nullable String maskKey;

  @Mixin UdfDebugging debugging = new UdfDebugging();

  public EvalCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    if (jsonl && maskKey != null) {
      throw new UsageException("with --jsonl, give the key as \"mask-key\" in each request");
    }
    if (jsonl && expression == null) {
      new EvalServer(console.in(), console.out(), debugging.enabled()).answerAll();
      return ExitCode.OK;
    }
    if (jsonl || expression == null) {
      throw new UsageException("eval takes either an expression or --jsonl");
    }
    if (expression.matches("--\\S+")) {
      throw new UsageException("unknown option '" + expression + "'");
    }
    return evaluate(expression);
  }

  private Environment environment() {
    try {
      return maskKey == null ? Environment.DEFAULT : Environment.DEFAULT.withMaskKey(maskKey);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  private int evaluate(String text) {
    // Parse it as an expression first, since the projection below would accept "1 AS a, 2".
    Language.checkExpression(SourceText.of("expression", text));
    TransformRule rule =
        EvalRequest.ANY_TABLE.withProjection(SourceText.of("expression", text + "\nAS result"));
    RuleTrial trial =
        RuleTrial.run(
            rule,
            environment(),
            EvalRequest.DEFAULT_TABLE,
            TableSchema.of(List.of()),
            List.of(List.of()));
    RuleTrial.Outcome outcome = trial.outcomes().get(0);
    if (outcome instanceof RuleTrial.Kept kept) {
      DataType type = trial.columns().get(0).type();
      console.out().println(type + "\t" + JsonValues.toJson(kept.values().get(0), type));
      return ExitCode.OK;
    }
    console.err().println("beam-cdc: " + ((RuleTrial.Failed) outcome).rejection().cause());
    return ExitCode.SOFTWARE;
  }
}
