/**
 * Times jobs on live servers. It is a module of its own, so that Debezium, the servers and the
 * launcher stay off the class paths of the other benchmarks.
 */
@NullMarked
package dev.beamcdc.benchmarks.live;

import org.jspecify.annotations.NullMarked;
