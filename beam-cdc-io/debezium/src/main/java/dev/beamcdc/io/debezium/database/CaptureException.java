package dev.beamcdc.io.debezium.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import dev.beamcdc.error.CdcException;
import dev.beamcdc.error.ErrorCode;
import dev.beamcdc.error.Redaction;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Says why a database cannot be captured. It holds no secret and no row's value. */
public final class CaptureException extends CdcException {
  private static final long serialVersionUID = 1;
  private static final int LONGEST_CAUSE = 300;

  /** No connection, or a server that is starting or stopping. */
  private static final Pattern UNAVAILABLE_STATES = Pattern.compile("08.*|57P0[123]");

  private static final String TOO_MANY_CLIENTS = "53300";
  private static final String SLOT_IN_USE = "55006";

  public CaptureException(ErrorCode code, String message) {
    super(code, message);
  }

  /** Throws if there are problems. */
  public static void refuse(CaptureSettings source, List<Problem> problems) {
    if (!problems.isEmpty()) {
      String list = problems.stream().distinct().map(Problem::toString).collect(joining("\n- "));
      throw new CaptureException(
          ErrorCode.SOURCE_NOT_READY, source + " is not ready for capture:\n- " + list);
    }
  }

  public static CaptureException cannotResume(CaptureSettings source, String cause) {
    return new CaptureException(
        ErrorCode.POSITION_LOST,
        "%s: resuming could miss changes, because %s. To start over, remove the job's checkpoints."
            .formatted(source, cause));
  }

  /** Keeps the words of those causes that quote no values, and drops the causes themselves. */
  public static CaptureException of(CaptureSettings source, Throwable failure) {
    Set<String> causes = new LinkedHashSet<>();
    ErrorCode code = ErrorCode.REQUEST_REFUSED;
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof CaptureException own) {
        return own;
      }
      if (cause instanceof OutOfMemoryError error) {
        throw error;
      }
      code = transientCode(cause).orElse(code);
      if (cause.getCause() == null || !cause.getCause().toString().equals(cause.getMessage())) {
        causes.add(describe(cause, source.get(CaptureSettings.PASSWORD)));
      }
    }
    return new CaptureException(code, source + ": " + String.join(": ", causes));
  }

  private static Optional<ErrorCode> transientCode(Throwable cause) {
    String state = stateOf(cause);
    if (cause instanceof SocketTimeoutException) {
      return Optional.of(ErrorCode.SERVER_TIMEOUT);
    }
    if (cause instanceof SocketException
        || cause instanceof EOFException
        || UNAVAILABLE_STATES.matcher(state).matches()) {
      return Optional.of(ErrorCode.SERVER_UNAVAILABLE);
    }
    return switch (state) {
      case TOO_MANY_CLIENTS -> Optional.of(ErrorCode.RESOURCES_EXHAUSTED);
      case SLOT_IN_USE -> Optional.of(ErrorCode.LOCK_CONFLICT);
      default -> Optional.empty();
    };
  }

  private static String stateOf(Throwable cause) {
    return cause instanceof SQLException sql ? requireNonNullElse(sql.getSQLState(), "") : "";
  }

  private static String describe(Throwable cause, String password) {
    boolean aboutData = stateOf(cause).startsWith("22");
    boolean trusted =
        cause instanceof IOException
            || cause instanceof LinkageError
            || cause instanceof SQLException;
    if (aboutData || !trusted || cause.getMessage() == null) {
      StackTraceElement[] stack = cause.getStackTrace();
      return cause.getClass().getSimpleName()
          + (trusted || stack.length == 0 ? "" : " at " + stack[0]);
    }
    String line = cause.getMessage().lines().findFirst().orElse("");
    line = Redaction.withoutPassword(line, password);
    return line.length() > LONGEST_CAUSE ? line.substring(0, LONGEST_CAUSE) + "..." : line;
  }
}
