/** The {@code verify} command. The library compares the tables, and this shows what it found. */
@NullMarked
package dev.beamcdc.launcher.verify;

import org.jspecify.annotations.NullMarked;
