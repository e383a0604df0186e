/**
 * Reads table definitions from SQL, as pg_dump and mysqldump write it or people type it. It knows
 * nothing of events, is not for users, and may change.
 */
@NullMarked
package dev.beamcdc.io.format.sql;

import org.jspecify.annotations.NullMarked;
