package dev.consort.engine.duckdb;

import dev.consort.algebra.Table;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.Shelf;
import dev.consort.engine.sql.Select;
import dev.consort.engine.sql.Statements;
import dev.consort.engine.sql.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A folder in which each item is a Parquet file and a note. Writing to the database itself would
 * lock every other process out. The note comes last, by renaming, so an item needs no lock.
 */
record FileShelf(Path folder, Storage storage, Statements statements) implements Shelf {
  private static final String ROWS = ".parquet";
  private static final String NOTE = ".json";
  private static final String UNFINISHED = ".part";

  private static final String OWN_FILE = "[-0-9a-f]{36}\\.(parquet|json|part)";

  @Override
  public List<Item> items() {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(file -> file.matches(OWN_FILE))
          .map(file -> file.substring(0, file.indexOf('.')))
          .distinct()
          .sorted()
          .map(this::item)
          .toList();
    } catch (IOException absentOrUnreadable) {
      return List.of();
    }
  }

  private Item item(String name) {
    try {
      return new Item(name, Files.readString(file(name, NOTE)), Files.size(file(name, ROWS)));
    } catch (IOException unfinished) {
      return new Item(name, "", 0);
    }
  }

  @Override
  public boolean mayChange() {
    return Files.isWritable(Files.exists(folder) ? folder : folder.getParent());
  }

  @Override
  public long borrow(String name, Table rows) {
    // DuckDB takes a path for a glob, and its folders' names for columns.
    String path = file(name, ROWS).toString().replaceAll("[*?\\[]", "[$0]");
    String sql = "SELECT * FROM read_parquet(" + quote(path) + ", hive_partitioning = false)";
    return storage.fill(rows, new Select(sql, List.of(), false, false));
  }

  @Override
  public Item put(Table rows, String note) {
    String name = UUID.randomUUID().toString();
    try {
      Files.createDirectories(folder);
      statements.execute(
          "COPY (%s) TO %s (FORMAT parquet)"
              .formatted(exactly(rows), quote(file(name, ROWS).toString())));
      write(name, note);
      return new Item(name, note, Files.size(file(name, ROWS)));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Parquet would hold a 128-bit integer as a float. */
  private String exactly(Table rows) {
    String from = " FROM " + storage.reference(rows);
    return statements.attempt(
        connection -> {
          try (PreparedStatement all = connection.prepareStatement("SELECT *" + from)) {
            ResultSetMetaData shape = all.getMetaData();
            List<String> columns = new ArrayList<>();
            for (int column = 1; column <= shape.getColumnCount(); column++) {
              boolean isHuge = shape.getColumnTypeName(column).equals("HUGEINT");
              columns.add(
                  (isHuge ? "CAST(%1$s AS DECIMAL(38)) AS %1$s" : "%s")
                      .formatted(shape.getColumnName(column)));
            }
            return "SELECT " + String.join(", ", columns) + from;
          }
        });
  }

  @Override
  public void annotate(String name, String note) {
    try {
      write(name, note);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void write(String name, String note) throws IOException {
    Path draft = Files.writeString(file(UUID.randomUUID().toString(), UNFINISHED), note);
    Files.move(draft, file(name, NOTE), StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public boolean remove(String name) {
    try {
      for (String ending : List.of(NOTE, ROWS, UNFINISHED)) {
        Files.deleteIfExists(file(name, ending));
      }
      return true;
    } catch (IOException inUse) {
      return false;
    }
  }

  @Override
  public void commit() {}

  private Path file(String name, String ending) {
    return folder.resolve(name + ending);
  }

  private static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private ConsortException failure(IOException cause) {
    return new ConsortException(
        List.of(Problem.of(Problem.Category.DATABASE, "cannot write to " + folder + ": " + cause)),
        cause);
  }
}
