/**
 * A project's versions, as Iceberg tables over Parquet files that never change. It uses Iceberg and
 * Hadoop's file systems, and starts no Spark job.
 */
@NullMarked
package dev.consort.engine.spark.warehouse;

import org.jspecify.annotations.NullMarked;
