/**
 * {@code pg_catalog} and {@code information_schema}. Clients query them with arrays, casts to
 * {@code regclass} and much else that views lack, so a private DuckDB in memory answers, which
 * holds the program's outline and no row of the project.
 */
@NullMarked
package dev.consort.wire.catalogs;

import org.jspecify.annotations.NullMarked;
