package dev.beamcdc.error;

import static dev.beamcdc.error.ErrorKind.CONFIGURATION;
import static dev.beamcdc.error.ErrorKind.DATA;
import static dev.beamcdc.error.ErrorKind.INTERNAL;
import static dev.beamcdc.error.ErrorKind.TRANSIENT;

/**
 * What went wrong. Workers report a code by its name and users search logs for it, so codes may be
 * added but never renamed.
 */
public enum ErrorCode {
  /** A server cannot be reached, or is starting, stopping or read-only. */
  SERVER_UNAVAILABLE(TRANSIENT),
  /** A server did not answer in time. */
  SERVER_TIMEOUT(TRANSIENT),
  /** A deadlock, a lock that is held for too long, or a race between workers. */
  LOCK_CONFLICT(TRANSIENT),
  /** A server is out of space, memory or connections. */
  RESOURCES_EXHAUSTED(TRANSIENT),
  /** A file or a connection failed. */
  IO_ERROR(TRANSIENT),
  /** The runner cancelled the work. */
  INTERRUPTED(TRANSIENT),
  /** An exception of the runner or another library, such as for a lost worker. */
  UNCLASSIFIED(TRANSIENT),

  /** An event cannot be read. */
  MALFORMED_EVENT(DATA),
  /** A value cannot be computed or converted, or does not suit its column. */
  INVALID_VALUE(DATA),
  /** Another row has the same value in a unique index. */
  DUPLICATE_KEY(DATA),
  /** Another constraint or a trigger forbids the row. */
  CONSTRAINT_VIOLATION(DATA),
  /** A change cannot be applied. */
  INVALID_CHANGE(DATA),

  /** A rule or the pipeline file has a mistake. */
  INVALID_PIPELINE(CONFIGURATION),
  /** A setting, such as a URL, cannot be used. */
  INVALID_SETTING(CONFIGURATION),
  /** The credentials are wrong, or lack a privilege. */
  ACCESS_DENIED(CONFIGURATION),
  /** A database, a topic or a file does not exist. */
  NOT_FOUND(CONFIGURATION),
  /** Someone else changed or dropped a table of the sink. */
  TABLE_CHANGED(CONFIGURATION),
  /** A file or a folder cannot be read or written. */
  UNUSABLE_FILE(CONFIGURATION),
  /** A checkpoint or other stored state is damaged, or does not fit the job. */
  UNUSABLE_STATE(CONFIGURATION),
  /** A database is not set up for capture. */
  SOURCE_NOT_READY(CONFIGURATION),
  /** The sink's tables need a privilege or a change before they can be written. */
  SINK_NOT_READY(CONFIGURATION),
  /** The source no longer has the changes that follow the checkpoint. */
  POSITION_LOST(CONFIGURATION),
  /** A function cannot work for any row. */
  FUNCTION_FAILED(CONFIGURATION),
  /** A model's limit on calls or attempts is used up. */
  LIMIT_REACHED(CONFIGURATION),
  /** A server refused a request for another reason, and would do so again. */
  REQUEST_REFUSED(CONFIGURATION),

  /** A cluster cannot be reached, or ended the job. */
  REMOTE_JOB_FAILED(INTERNAL),
  /** A bug, or too little memory. */
  INTERNAL_ERROR(INTERNAL);

  private final ErrorKind kind;

  ErrorCode(ErrorKind kind) {
    this.kind = kind;
  }

  public ErrorKind kind() {
    return kind;
  }

  /** Whether trying again may help. */
  public boolean isTransient() {
    return kind == TRANSIENT;
  }
}
