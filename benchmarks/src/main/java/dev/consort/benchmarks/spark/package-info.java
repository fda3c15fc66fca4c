/** A sales star on a standalone Spark cluster, and what happens when its processes are killed. */
@NullMarked
package dev.consort.benchmarks.spark;

import org.jspecify.annotations.NullMarked;
