/**
 * Live capture from PostgreSQL, MySQL and MariaDB on Debezium's embedded engine. Beam's checkpoint
 * holds all that a restart needs.
 *
 * <p>Users meet {@link dev.beamcdc.io.debezium.DatabaseChanges}, with what it gives and throws. The
 * other public classes are internal, and may change in any release.
 */
@NullMarked
package dev.beamcdc.io.debezium;

import org.jspecify.annotations.NullMarked;
