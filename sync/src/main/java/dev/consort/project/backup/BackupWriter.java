package dev.consort.project.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.values.Domain;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.CatalogCopy;
import dev.consort.project.catalog.StoredJson;
import dev.consort.project.catalog.StoredTables;
import dev.consort.project.folder.Draft;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a backup. The file takes its name only when it is whole and on disk. */
public final class BackupWriter {
  private final Catalog catalog;
  private final ZipOutputStream zip;
  private final Consumer<String> progress;

  private BackupWriter(Catalog catalog, ZipOutputStream zip, Consumer<String> progress) {
    this.catalog = catalog;
    this.zip = zip;
    this.progress = progress;
  }

  /** It replaces an earlier backup, but no other file. */
  public static void write(
      Path file,
      Catalog catalog,
      Map<String, List<Type>> tables,
      Map<String, Path> attached,
      Consumer<String> progress)
      throws IOException {
    if (Files.exists(file)
        && !BackupFile.isOne(file)
        && !(Files.isRegularFile(file) && Files.size(file) == 0)) {
      throw Problem.of(Problem.Category.DATA_LOSS, file + " exists, and is not an earlier backup")
          .withHelp("name another file")
          .exception();
    }
    try (Draft draft = new Draft(file)) {
      draft.createPrivately();
      try (var zip =
          new ZipOutputStream(
              new BufferedOutputStream(Files.newOutputStream(draft.path()), 1 << 16))) {
        zip.setLevel(Deflater.BEST_SPEED);
        new BackupWriter(catalog, zip, progress).write(new TreeMap<>(tables), attached);
      }
      draft.commit();
    }
  }

  private void write(SortedMap<String, List<Type>> tables, Map<String, Path> attached)
      throws IOException {
    String platform = catalog.program().dependsOnPlatform() ? catalog.transaction().platform() : "";
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    add(BackupIndex.NAME, new BackupIndex(time, platform, List.copyOf(tables.keySet())).json());
    add(BackupIndex.CATALOG, StoredJson.write(CatalogCopy.worthSaving(catalog)));
    for (ProgramFile program : catalog.files()) {
      add(BackupIndex.FILES + program.path(), program.text());
    }
    int number = 0;
    for (Map.Entry<String, List<Type>> table : tables.entrySet()) {
      progress.accept("saving " + table.getKey());
      zip.putNextEntry(new ZipEntry(BackupIndex.memberOf(number++)));
      addRows(table.getKey(), table.getValue());
    }
    for (Map.Entry<String, Path> each : attached.entrySet()) {
      zip.putNextEntry(new ZipEntry(BackupIndex.ATTACHED + each.getKey()));
      Files.copy(each.getValue(), zip);
    }
  }

  private void add(String member, String text) throws IOException {
    zip.putNextEntry(new ZipEntry(member));
    zip.write(text.getBytes(UTF_8));
  }

  private void addRows(String table, List<Type> types) throws IOException {
    List<Domain> domains = types.stream().map(Domain::of).toList();
    try (JsonGenerator json = BackupIndex.JSON.createGenerator(zip)) {
      json.setRootValueSeparator(null);
      StoredTables.of(catalog).read(table, types, row -> addRow(row, domains, json));
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    }
  }

  private static void addRow(@Nullable Object[] row, List<Domain> domains, JsonGenerator json) {
    try {
      json.writeStartArray();
      for (int column = 0; column < domains.size(); column++) {
        Object value = row[column];
        json.writeString(value == null ? null : domains.get(column).exactText(value));
      }
      json.writeEndArray();
      json.writeRaw('\n');
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
