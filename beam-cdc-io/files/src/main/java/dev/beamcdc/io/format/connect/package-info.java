/**
 * Maps Kafka Connect's schemas and values, as its JSON converter writes them with Debezium's
 * logical types, to CDC types and back. It knows nothing of change events, is not for users, and
 * may change.
 */
@NullMarked
package dev.beamcdc.io.format.connect;

import org.jspecify.annotations.NullMarked;
