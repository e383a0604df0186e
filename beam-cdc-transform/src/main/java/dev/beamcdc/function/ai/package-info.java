/**
 * The AI functions, with their prompts, the checks of replies and the pacing of requests. Models
 * come from {@link dev.beamcdc.function.ai.ModelProvider}s in other artifacts.
 *
 * <p>A new type of model needs {@code ModelProvider}, {@code ModelClient}, and what those take and
 * throw. The other public classes are internal, and may change in any release.
 */
@NullMarked
package dev.beamcdc.function.ai;

import org.jspecify.annotations.NullMarked;
