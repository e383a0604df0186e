/**
 * Compares a sink's tables with what the rules make of the source's, while a job goes on writing.
 * The interfaces here are what a source and a sink implement in order to take part.
 */
@NullMarked
package dev.beamcdc.beam.verify;

import org.jspecify.annotations.NullMarked;
