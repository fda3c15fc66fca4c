/** Maintained SQL views against recomputing them: a summary table of sales, and TPC-H. */
@NullMarked
package dev.consort.benchmarks.views;

import org.jspecify.annotations.NullMarked;
