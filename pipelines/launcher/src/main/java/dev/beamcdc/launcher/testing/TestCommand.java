package dev.beamcdc.launcher.testing;

import dev.beamcdc.change.Rules;
import dev.beamcdc.change.RulesYaml;
import dev.beamcdc.launcher.config.ConfigFile;
import dev.beamcdc.launcher.config.UdfDebugging;
import dev.beamcdc.launcher.config.UserJars;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.console.Printer.Style;
import dev.beamcdc.syntax.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "test",
    description = "Try a pipeline file's rules on your own cases, with no source, sink or model.")
public final class TestCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(index = "0", paramLabel = "FILE", description = "The pipeline file.")
  Path path = Path.of("");

  @Parameters(index = "1..*", arity = "1..*", paramLabel = "TESTS", description = "Files of cases.")
  List<Path> testFiles = new ArrayList<>();

  @Mixin UserJars jars = new UserJars();

  @Mixin UdfDebugging debugging = new UdfDebugging();

  public TestCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    return jars.runWith(this::test);
  }

  private int test() {
    ConfigFile pipeline = ConfigFile.load(path);
    Rules written =
        pipeline.read(console.variables(), file -> RulesYaml.readComplete(file, pipeline.folder()));
    Rules rules = debugging.applyTo(written);
    List<TestCase> cases = new ArrayList<>();
    testFiles.forEach(
        file -> cases.addAll(ConfigFile.load(file).read(console.variables(), TestCase::readAll)));
    Printer printer = Printer.of(console);
    int failed = 0;
    for (TestCase test : cases) {
      List<Expectation.DiffLine> diff = test.run(rules);
      SourceText name = test.name();
      if (diff.isEmpty()) {
        printer.line(Style.GREEN, "ok    " + name);
      } else {
        failed++;
        printer.line(
            Style.RED, "FAIL  " + name + " (" + name.origin() + ":" + name.firstLine() + ")");
        for (Expectation.DiffLine line : diff) {
          // Allow two lines' width, since seeing the value matters more than alignment.
          printer.line(
              line.style(),
              Printer.truncate(printer.printable("      " + line.text()), 2 * printer.width()));
        }
      }
    }
    printer.line("");
    printer.line(
        Style.BOLD,
        (cases.size() - failed)
            + " passed, "
            + failed
            + " failed"
            + (failed > 0 ? " (- expected, + what the rules gave)" : ""));
    return failed > 0 ? ExitCode.SOFTWARE : ExitCode.OK;
  }
}
