package dev.beamcdc.function;

import dev.beamcdc.annotation.Internal;

/** How a call of a function is written. */
public enum Notation {
  CALL,
  /** Also without parentheses: {@code CURRENT_DATE}. */
  BARE,
  /** The first argument is a word such as {@code HOUR}, which the function gets as text. */
  UNIT_FIRST,
  /** Arguments after the first may be lambdas. Only built-in functions can use them. */
  @Internal
  WITH_LAMBDAS
}
