/**
 * Answers queries from views, summaries and earlier answers, and decides which answers to keep.
 * Start at {@link dev.consort.project.pool.Pool}. It uses the catalog, the planner and the engine's
 * shelf, and only ever in transactions that read.
 */
@NullMarked
package dev.consort.project.pool;

import org.jspecify.annotations.NullMarked;
