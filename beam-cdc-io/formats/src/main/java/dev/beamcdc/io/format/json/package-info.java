/**
 * Reads and writes the usual JSON of change events directly as bytes. Whatever is unusual goes to
 * Jackson, which alone decides what it means.
 */
@Internal
@NullMarked
package dev.beamcdc.io.format.json;

import dev.beamcdc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
