/**
 * The part of {@code check} that finds personal data on its way to the sink, proposes masks for it,
 * and compares the two ends of foreign keys. Nothing here may print a row's value.
 */
@Internal
@NullMarked
package dev.beamcdc.launcher.privacy;

import dev.beamcdc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
