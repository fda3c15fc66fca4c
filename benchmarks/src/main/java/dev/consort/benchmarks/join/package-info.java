/** Measures the progressive join against its baselines and against DuckDB. */
@NullMarked
package dev.consort.benchmarks.join;

import org.jspecify.annotations.NullMarked;
