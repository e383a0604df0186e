/**
 * Rule text: its grammar, its syntax tree, and mistakes that point at a place in it. Names and
 * types are not resolved here.
 *
 * <p>Users meet {@code MistakeException}, {@code Mistake} and {@code SourceText}. The other public
 * classes are internal, and may change in any release.
 */
@NullMarked
package dev.beamcdc.syntax;

import org.jspecify.annotations.NullMarked;
