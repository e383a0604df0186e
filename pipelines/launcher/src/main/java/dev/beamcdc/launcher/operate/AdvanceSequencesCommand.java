package dev.beamcdc.launcher.operate;

import dev.beamcdc.beam.connector.SequenceSink;
import dev.beamcdc.launcher.config.PipelineFile;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.launcher.console.Printer;
import dev.beamcdc.launcher.failure.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "advance-sequences",
    description = "Move the sink's sequences past the copied keys, so that rows can be inserted.")
public final class AdvanceSequencesCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "FILE", description = "The job's pipeline file.")
  Path path = Path.of("");

  public AdvanceSequencesCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    if (!(PipelineFile.load(path, console.variables()).get().sink() instanceof SequenceSink sink)) {
      throw new UsageException("only the sink jdbc has sequences");
    }
    List<SequenceSink.Sequence> moved = new ArrayList<>(sink.advanceSequences());
    int all = moved.size();
    moved.removeIf(sequence -> !sequence.moved());
    Printer out = Printer.of(console);
    moved.forEach(
        it -> out.line("Moved " + it.name() + " past the values of " + it.column() + "."));
    out.line(
        "Sequences moved: %s. Already past their columns' values: %s."
            .formatted(moved.size(), all - moved.size()));
    return ExitCode.OK;
  }
}
