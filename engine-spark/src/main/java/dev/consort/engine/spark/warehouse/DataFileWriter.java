package dev.consort.engine.spark.warehouse;

import dev.consort.engine.spark.scalars.SparkTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Streams rows into new files of one folder, in the driver or on an executor. */
public final class DataFileWriter implements AutoCloseable {
  /** Changing a row rewrites its file, so no file has more. */
  public static final long MOST_ROWS = 1_000_000;

  private final Configuration hadoop;
  private final String folder;
  private final TableShape shape;
  private final GenericRecord record;
  private final List<DataFile> written = new ArrayList<>();
  private @Nullable FileAppender<GenericRecord> appender;
  private String location = "";
  private long rows;

  public DataFileWriter(Configuration hadoop, String folder, TableShape shape) {
    this.hadoop = hadoop;
    this.folder = folder;
    this.shape = shape;
    this.record = GenericRecord.create(shape.schema(List.of()));
  }

  static DataFile describe(String location, long bytes, Metrics metrics) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(location)
        .withFormat("parquet")
        .withFileSizeInBytes(bytes)
        .withMetrics(metrics)
        .build();
  }

  public void add(@Nullable Object[] row) {
    for (int column = 0; column < row.length; column++) {
      SparkTypes.requireFinite(row[column]);
      record.set(column, scaled(row[column], column));
    }
    if (appender == null) {
      appender = open();
    }
    appender.add(record);
    rows++;
    endFileOf(MOST_ROWS);
  }

  /** Ends the current file, if it has so many rows. */
  private void endFileOf(long least) {
    FileAppender<GenericRecord> full = appender;
    if (full != null && rows >= least) {
      appender = null;
      rows = 0;
      try {
        full.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      written.add(describe(location, full.length(), full.metrics()));
    }
  }

  public List<DataFile> finish() {
    close();
    return written;
  }

  @Override
  public void close() {
    endFileOf(0);
  }

  private @Nullable Object scaled(@Nullable Object value, int column) {
    return value instanceof BigDecimal number
        ? number.setScale(shape.type(column).scale(), RoundingMode.UNNECESSARY)
        : value;
  }

  private FileAppender<GenericRecord> open() {
    location = folder + "/" + UUID.randomUUID() + ".parquet";
    try {
      return Parquet.write(HadoopOutputFile.fromLocation(location, hadoop))
          .schema(shape.schema(List.of()))
          .set("write.parquet.compression-codec", "zstd")
          .set("write.parquet.compression-level", "1")
          .createWriterFunc(GenericParquetWriter::create)
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
