/** Failures as a PostgreSQL client expects them: with an SQLSTATE and a position. */
@NullMarked
package dev.consort.wire.errors;

import org.jspecify.annotations.NullMarked;
