package dev.consort.engine.spark;

import dev.consort.algebra.plan.Strategy;
import dev.consort.engine.spark.warehouse.LocalFiles;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.hadoop.HadoopTables;

/** A project of daily files on Spark, and its warehouse as an outside reader sees it. */
final class Shop implements AutoCloseable {
  static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);

  final Path folder;
  final Path schema;
  final Settings settings;
  final Project project;

  Shop(Path root, String options) throws IOException {
    folder = Files.createDirectories(root.resolve("project"));
    // A folder's name is neither a glob nor a partition.
    Path warehouse = root.resolve("ware house [c0=1]");
    schema = warehouse.resolve("consort");
    settings = Settings.DEFAULT.with(LocalSpark.url(warehouse, options), null);
    project = Project.open(folder, settings);
    write("shop.dl", "source sale(day: int, amount: int) from \"*.csv\".");
  }

  void write(String file, String text) throws IOException {
    Files.writeString(folder.resolve(file), text);
  }

  void day(int day, Object... amounts) throws IOException {
    write(
        day + ".csv",
        Stream.of(amounts)
            .map(amount -> day + "," + amount + "\n")
            .collect(Collectors.joining("", "day,amount\n", "")));
  }

  List<String> rows(String name) {
    try (Snapshot snapshot = project.snapshot()) {
      return snapshot.rows(name).stream().map(String::valueOf).toList();
    }
  }

  org.apache.iceberg.Table table(String name) {
    var hadoop = new Configuration();
    LocalFiles.SETTINGS.forEach(hadoop::set);
    return new HadoopTables(hadoop).load(schema.resolve(name).toString());
  }

  /**
   * As the guide tells outside readers to: the manifest first, and then the snapshot that it names.
   */
  List<String> readFromOutside(String relation) throws IOException {
    try (var manifest = IcebergGenerics.read(table("consort__manifest")).build()) {
      for (var line : manifest) {
        if (line.getField("kind").equals("relation") && line.getField("name").equals(relation)) {
          return read(
              table((String) line.getField("table_name")), (Long) line.getField("snapshot_id"));
        }
      }
    }
    throw new AssertionError("the manifest lacks " + relation);
  }

  static List<String> read(org.apache.iceberg.Table table, long snapshot) throws IOException {
    List<String> lines = new ArrayList<>();
    try (var rows = IcebergGenerics.read(table).useSnapshot(snapshot).build()) {
      for (var row : rows) {
        lines.add(
            row.struct().fields().stream()
                .map(field -> field.name() + "=" + row.getField(field.name()))
                .collect(Collectors.joining(" ")));
      }
    }
    return lines;
  }

  Set<String> filesOf(String name) throws IOException {
    Set<String> locations = new HashSet<>();
    try (var tasks = table(name).newScan().planFiles()) {
      tasks.forEach(task -> locations.add(task.file().location()));
    }
    return locations;
  }

  List<Path> filesUnder(String name) throws IOException {
    Path top = schema.resolve("consort__files").resolve(name);
    try (Stream<Path> files = Files.exists(top) ? Files.walk(top) : Stream.of()) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  @Override
  public void close() {
    project.close();
  }
}
