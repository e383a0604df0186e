/**
 * Debezium's JSON envelope, read and written, with column values left to the packages {@code
 * connect} (under an inline schema) and {@code plain}. Only {@code DebeziumJson} and {@code
 * SchemalessDebeziumJson} are for users.
 */
@NullMarked
package dev.beamcdc.io.format.debezium;

import org.jspecify.annotations.NullMarked;
