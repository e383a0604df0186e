/**
 * The masking functions, and the keyed permutations and word lists behind them. Their results are
 * stored data, so no change here may alter one.
 */
@Internal
@NullMarked
package dev.beamcdc.function.mask;

import dev.beamcdc.annotation.Internal;
import org.jspecify.annotations.NullMarked;
