/** Queries with the pool of earlier answers and without it. */
@NullMarked
package dev.consort.benchmarks.pool;

import org.jspecify.annotations.NullMarked;
