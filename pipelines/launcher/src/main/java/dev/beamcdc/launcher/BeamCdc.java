package dev.beamcdc.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamcdc.launcher.console.ConcealingStream;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.LibraryOutput;
import dev.beamcdc.launcher.expansion.ExpansionServiceCommand;
import dev.beamcdc.launcher.failure.Failures;
import dev.beamcdc.launcher.inspect.CheckCommand;
import dev.beamcdc.launcher.inspect.PreviewCommand;
import dev.beamcdc.launcher.language.EvalCommand;
import dev.beamcdc.launcher.language.FunctionsCommand;
import dev.beamcdc.launcher.operate.AdvanceSequencesCommand;
import dev.beamcdc.launcher.operate.ReloadCommand;
import dev.beamcdc.launcher.operate.RetireCommand;
import dev.beamcdc.launcher.operate.StatusCommand;
import dev.beamcdc.launcher.run.RunCommand;
import dev.beamcdc.launcher.testing.TestCommand;
import dev.beamcdc.launcher.verify.VerifyCommand;
import dev.beamcdc.runners.Profile;
import dev.beamcdc.syntax.yaml.Variables;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code bin/beam-cdc} and of the job jar. */
@Command(
    name = "beam-cdc",
    description = "Filters, masks and reshapes change events by the rules of a YAML file.",
    versionProvider = Versions.class,
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "Exit status:%n",
    exitCodeList = {"0:done", "1:the job or a test failed", "2:a mistake in the call or the file"})
public final class BeamCdc {
  private static final String VERBOSE = "--verbose";

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = VERBOSE,
      scope = ScopeType.INHERIT,
      description = "Show the runner's log, and stack traces.")
  boolean verbose;

  @Option(
      names = "--version",
      versionHelp = true,
      description = "Show the versions of Beam CDC, Beam, Flink and Java.")
  boolean version;

  private BeamCdc() {}

  public static void main(String[] args) {
    if (Profile.ofHost().isPresent()) {
      HostedMain.run(args);
      return;
    }
    var variables = new Variables(System.getenv());
    // Sinks and libraries print to these streams too, so they need the same encoding and hiding.
    System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8));
    var err = new ConcealingStream(new FileOutputStream(FileDescriptor.err), variables);
    LibraryOutput.configure(List.of(args).contains(VERBOSE), err);
    System.exit(
        execute(
            new Console(
                System.in, System.out, err, variables, Boolean.getBoolean("beamcdc.terminal")),
            args));
  }

  static int execute(Console console, String... args) {
    var root = new BeamCdc();
    CommandLine commands =
        new CommandLine(root)
            .addSubcommand(new RunCommand(console))
            .addSubcommand(new CheckCommand(console))
            .addSubcommand(new PreviewCommand(console))
            .addSubcommand(new TestCommand(console))
            .addSubcommand(new StatusCommand(console))
            .addSubcommand(new VerifyCommand(console))
            .addSubcommand(new ReloadCommand(console))
            .addSubcommand(new RetireCommand(console))
            .addSubcommand(new AdvanceSequencesCommand(console))
            // An expression may start with a minus sign.
            .addSubcommand(
                new CommandLine(new EvalCommand(console))
                    .setUnmatchedOptionsArePositionalParams(true))
            .addSubcommand(new FunctionsCommand(console))
            .addSubcommand(new ExpansionServiceCommand(console))
            .setExpandAtFiles(false)
            .setOut(new PrintWriter(console.out(), true, UTF_8))
            .setErr(new PrintWriter(console.err(), true, UTF_8))
            .setParameterExceptionHandler((mistake, unused) -> reportUsageError(mistake))
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> Failures.report(failure, console, root.verbose));
    if (args.length == 0) {
      commands.usage(commands.getErr());
      return ExitCode.USAGE;
    }
    return commands.execute(args);
  }

  private static int reportUsageError(ParameterException mistake) {
    PrintWriter err = mistake.getCommandLine().getErr();
    if (mistake instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()) {
      err.println(
          "beam-cdc: "
              + unexpectedArgument(unmatched.getUnmatched().get(0), mistake.getCommandLine()));
    } else {
      err.println("beam-cdc: " + mistake.getMessage());
      UnmatchedArgumentException.printSuggestions(mistake, err);
    }
    err.println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.USAGE;
  }

  private static String unexpectedArgument(String word, CommandLine command) {
    Set<String> commands = command.getSubcommands().keySet();
    if (commands.isEmpty()) {
      return "unexpected argument '%s'; put an argument that holds spaces in quotes"
          .formatted(word);
    }
    return "there is no command '%s'; the commands are %s"
        .formatted(word, String.join(", ", commands));
  }
}
