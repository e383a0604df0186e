/**
 * Change events in columnar batches, and what rules do to them. Nothing here knows Beam or any
 * format.
 *
 * <p>Users meet {@code Rules}, {@code ChangeBatch}, {@code DeadLetter} and {@code
 * SchemaChangePolicy}, with what those take and give; a new sink also {@code SchemaHistory} and
 * {@code FinalTable}. The other public classes are internal, and may change in any release.
 */
@NullMarked
package dev.beamcdc.change;

import org.jspecify.annotations.NullMarked;
