/**
 * What every format of change events has in common, for files and topics alike: messages become
 * batches, and batches become bytes. Users choose an {@link dev.beamcdc.io.format.InputFormat} or
 * {@link dev.beamcdc.io.format.OutputFormat} from a package below this one; the rest is for those
 * who write a format, and may change.
 */
@NullMarked
package dev.beamcdc.io.format;

import org.jspecify.annotations.NullMarked;
