/**
 * What the connectors for files and for Kafka share beyond the formats: the keys that choose one,
 * declared schemas, and the policy on schema changes. It is not for users, and may change.
 */
@NullMarked
package dev.beamcdc.io.transport;

import org.jspecify.annotations.NullMarked;
