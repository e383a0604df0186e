/**
 * Live capture from PostgreSQL, MySQL and MariaDB on Debezium's embedded engine, with all that a
 * restart needs in Beam's checkpoint. Users start at {@link
 * dev.beamcdc.io.debezium.DatabaseChanges}; a class that it does not lead to is public only for
 * Beam, Debezium or the launcher to create.
 */
@NullMarked
package dev.beamcdc.io.debezium;

import org.jspecify.annotations.NullMarked;
