/**
 * FETCH_CONTENT and the ffmpeg functions. Their arguments come from rows that strangers wrote, so
 * what they may reach, and how much they may take, is decided here.
 *
 * <p>Internal: what is public here serves the rest of Beam CDC, and may change in any release.
 */
@NullMarked
package dev.beamcdc.function.media;

import org.jspecify.annotations.NullMarked;
