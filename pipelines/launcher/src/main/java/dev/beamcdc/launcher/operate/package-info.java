/**
 * The commands that look after a streaming job: {@code status}, {@code reload} and {@code retire}.
 * They reach it through its control channels, wherever it runs.
 */
@NullMarked
package dev.beamcdc.launcher.operate;

import org.jspecify.annotations.NullMarked;
