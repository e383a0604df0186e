/**
 * Rows that arrive as plain JSON objects, whose columns take declared types where there are any,
 * and else the types of their JSON values. It is not for users, and may change.
 */
@NullMarked
package dev.beamcdc.io.format.plain;

import org.jspecify.annotations.NullMarked;
