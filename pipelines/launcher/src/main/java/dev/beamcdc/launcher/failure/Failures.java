package dev.beamcdc.launcher.failure;

import com.google.common.base.Throwables;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.error.ErrorReport;
import dev.beamcdc.launcher.console.Console;
import dev.beamcdc.runners.RefusedJobException;
import dev.beamcdc.runners.UnusableCheckpointException;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.ExitCode;

/** Digs the cause out of the exceptions that a runner wraps around it, and reports that alone. */
public final class Failures {
  private Failures() {}

  /** Returns the exit status. */
  public static int report(Throwable failure, Console console, boolean verbose) {
    if (verbose) {
      failure.printStackTrace(console.err());
    }
    Optional<ErrorReport> own = ErrorReport.find(failure);
    if (own.isPresent() && own.get().code() == ErrorCode.INVALID_PIPELINE) {
      console.err().println(own.get().message());
      return ExitCode.USAGE;
    }
    console
        .err()
        .println(
            "beam-cdc: "
                + own.map(ErrorReport::message)
                    .orElseGet(() -> foreign(Throwables.getRootCause(failure), verbose)));
    return failure instanceof UsageException
            || failure instanceof RefusedJobException
            || failure instanceof UnusableCheckpointException
            // A running job's failures come wrapped, so this one is from the check before launch.
            || (failure instanceof CdcException refusal
                && (refusal.code() == ErrorCode.SOURCE_NOT_READY
                    || refusal.code() == ErrorCode.SINK_NOT_READY))
        ? ExitCode.USAGE
        : ExitCode.SOFTWARE;
  }

  private static String foreign(Throwable cause, boolean verbose) {
    if (cause instanceof OutOfMemoryError) {
      return "Java ran out of memory; give it more, as in JAVA_OPTS=-Xmx8g";
    }
    // Subclasses such as AccessDeniedException say what happened by their name alone.
    String what = cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
    return "the job failed: " + what + (verbose ? "" : "\nRun it with --verbose to see more.");
  }
}
