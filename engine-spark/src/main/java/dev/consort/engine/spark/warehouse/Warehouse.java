package dev.consort.engine.spark.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetUtil;
import org.jspecify.annotations.Nullable;

/** The folder that holds one project's data files, whichever tables they belong to. */
public final class Warehouse {
  private static final int MOST_REMEMBERED = 200;

  private final Configuration hadoop;
  private final FileSystem files;
  private final String root;

  /** The rows of small files, by location. */
  private final Map<String, List<@Nullable Object[]>> remembered = new ConcurrentHashMap<>();

  public Warehouse(Configuration hadoop, String location, String schema) throws IOException {
    this.hadoop = hadoop;
    this.files = new Path(location).getFileSystem(hadoop);
    this.root = files.makeQualified(new Path(location, schema + "/consort__files")).toString();
  }

  /** The location of something in it. */
  public String at(String name) {
    return root + "/" + name;
  }

  public Configuration hadoop() {
    return hadoop;
  }

  FileSystem files() {
    return files;
  }

  public List<FileStatus> list(String folder) throws IOException {
    try {
      return Stream.of(files.listStatus(new Path(folder))).sorted().toList();
    } catch (FileNotFoundException none) {
      return List.of();
    }
  }

  /** Removes a file or a whole folder, if it is there. */
  public void delete(String location) throws IOException {
    remembered.remove(location);
    if (!files.delete(new Path(location), true) && files.exists(new Path(location))) {
      throw new IOException("cannot delete " + location);
    }
  }

  public String readText(String location) throws IOException {
    try (InputStream in = files.open(new Path(location))) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  public void writeText(String location, String text) throws IOException {
    try (OutputStream out = files.create(new Path(location), true)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  /** The Parquet files of a folder that hold any rows, from their footers. */
  public TableRows describe(String folder, TableShape shape) throws IOException {
    List<DataFile> found = new ArrayList<>();
    for (FileStatus file : list(folder)) {
      String location = folder + "/" + file.getPath().getName();
      if (location.endsWith(".parquet")) {
        var metrics =
            ParquetUtil.fileMetrics(
                HadoopInputFile.fromStatus(file, hadoop), MetricsConfig.getDefault());
        if (metrics.recordCount() > 0) {
          found.add(DataFileWriter.describe(location, file.getLen(), metrics));
        }
      }
    }
    return TableRows.in(shape, found);
  }

  /** The same rows, with the held ones in a new file of a folder. */
  public TableRows save(TableRows rows, String folder) {
    try (var writer = new DataFileWriter(hadoop, folder, rows.shape())) {
      rows.held().forEach(writer::add);
      List<DataFile> written = writer.finish();
      if (written.size() == 1) {
        remember(written.get(0), rows.held());
      }
      return TableRows.in(rows.shape(), rows.files()).plus(TableRows.in(rows.shape(), written));
    }
  }

  /** The same rows, all in memory. There must be few. */
  public TableRows hold(TableRows rows) throws IOException {
    List<@Nullable Object[]> all = new ArrayList<>();
    for (DataFile file : rows.files()) {
      List<@Nullable Object[]> known = remembered.get(file.location());
      all.addAll(known != null ? known : remember(file, read(file, rows.shape())));
    }
    all.addAll(rows.held());
    return TableRows.holding(rows.shape(), all);
  }

  private List<@Nullable Object[]> remember(DataFile file, List<@Nullable Object[]> rows) {
    if (remembered.size() >= MOST_REMEMBERED) {
      remembered.clear();
    }
    remembered.put(file.location(), rows);
    return rows;
  }

  List<@Nullable Object[]> read(DataFile file, TableShape shape) throws IOException {
    Schema schema = shape.schema(List.of());
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (CloseableIterable<Record> records =
        Parquet.read(HadoopInputFile.fromLocation(file.location(), file.fileSizeInBytes(), hadoop))
            .project(schema)
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
            .build()) {
      for (Record record : records) {
        rows.add(IntStream.range(0, shape.width()).mapToObj(record::get).toArray());
      }
    }
    return rows;
  }
}
