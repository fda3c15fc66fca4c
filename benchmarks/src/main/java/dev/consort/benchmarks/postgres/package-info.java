/** Consort inside PostgreSQL, beside {@code REFRESH MATERIALIZED VIEW} and pg_ivm. */
@NullMarked
package dev.consort.benchmarks.postgres;

import org.jspecify.annotations.NullMarked;
