/**
 * How commands and a streaming job reach each other, wherever the job runs. The job leaves its
 * status in a place that both can reach, and picks up requests there.
 */
@NullMarked
package dev.beamcdc.beam.control;

import org.jspecify.annotations.NullMarked;
