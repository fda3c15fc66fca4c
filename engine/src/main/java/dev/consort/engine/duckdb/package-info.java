/** The embedded engine: DuckDB in this process, over one file in the project's state folder. */
@NullMarked
package dev.consort.engine.duckdb;

import org.jspecify.annotations.NullMarked;
