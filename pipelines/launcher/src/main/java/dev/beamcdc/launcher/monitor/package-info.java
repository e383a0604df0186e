/**
 * Watches the job that {@code run} has started: its lag, its progress and its failures. It serves
 * them as Prometheus metrics and a health check, and gives the progress line its words.
 */
@NullMarked
package dev.beamcdc.launcher.monitor;

import org.jspecify.annotations.NullMarked;
