/**
 * The connection to Spark: its settings, the code that executors need, and running SQL over rows.
 */
@NullMarked
package dev.consort.engine.spark.cluster;

import org.jspecify.annotations.NullMarked;
