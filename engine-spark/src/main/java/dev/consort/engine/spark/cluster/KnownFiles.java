package dev.consort.engine.spark.cluster;

import dev.consort.engine.spark.warehouse.TableRows;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Tells Spark of a table's files from what Iceberg has recorded, so that it need list nothing. */
final class KnownFiles implements FileIndex {
  private static final int COMPRESSION = 3;

  private final TableRows rows;

  KnownFiles(TableRows rows) {
    this.rows = rows;
  }

  @Override
  public Seq<PartitionDirectory> listFiles(
      Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    FileStatus[] files =
        rows.files().stream()
            .map(
                file ->
                    new FileStatus(
                        file.fileSizeInBytes(), false, 0, 0, 0, new Path(file.location())))
            .toArray(FileStatus[]::new);
    return sequence(List.of(PartitionDirectory.apply(InternalRow.empty(), files)));
  }

  /** Spark broadcasts by this, so it is the size in memory. A tiny file can hold many rows. */
  @Override
  public long sizeInBytes() {
    return Math.max(
        COMPRESSION * rows.bytes(), rows.count() * Long.BYTES * (rows.shape().width() + 1));
  }

  @Override
  public Seq<Path> rootPaths() {
    return sequence(rows.locations().map(Path::new).toList());
  }

  @Override
  public String[] inputFiles() {
    return rows.locations().toArray(String[]::new);
  }

  @Override
  public StructType partitionSchema() {
    return new StructType();
  }

  @Override
  public void refresh() {}

  private static <T> Seq<T> sequence(List<T> items) {
    return scala.collection.immutable.List.from(CollectionConverters.asScala(items));
  }
}
