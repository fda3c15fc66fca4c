package dev.consort.project.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.values.Domain;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.catalog.StoredJson;
import dev.consort.project.catalog.StoredTables;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A backup that is open for reading. */
public final class BackupFile implements StoredTables, AutoCloseable {
  private final Path path;
  private final ZipFile zip;
  private final BackupIndex index;

  private BackupFile(Path path, ZipFile zip) throws IOException {
    this.path = path;
    this.zip = zip;
    if (zip.getEntry(BackupIndex.NAME) == null) {
      throw fault(path, "this zip is not a backup of Consort's");
    }
    requireIntact();
    String text = text(BackupIndex.NAME);
    long format = StoredJson.read(text, json -> json.number("format"));
    if (format > BackupIndex.FORMAT) {
      throw Problem.of(
              Problem.Category.INPUT,
              "the backup has format "
                  + format
                  + ", and this Consort reads formats up to "
                  + BackupIndex.FORMAT)
          .at(Place.of(path.toString()))
          .withHelp("use the newer Consort that wrote it")
          .exception();
    }
    this.index = StoredJson.read(text, BackupIndex::of);
  }

  /** Reads it through once, so that a damaged one is refused before anything is restored. */
  public static BackupFile open(Path path) {
    if (!Files.isRegularFile(path)) {
      throw Problem.of(Problem.Category.INPUT, "there is no file " + path).exception();
    }
    try {
      ZipFile zip = new ZipFile(path.toFile());
      try {
        return new BackupFile(path, zip);
      } catch (IOException | RuntimeException failure) {
        zip.close();
        throw failure;
      }
    } catch (IOException failure) {
      throw unreadable(path, failure);
    }
  }

  static boolean isOne(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return false;
    }
    try (ZipFile zip = new ZipFile(path.toFile())) {
      return zip.getEntry(BackupIndex.NAME) != null;
    } catch (ZipException noZip) {
      return false;
    }
  }

  /** When it was made, in ISO form. */
  public String time() {
    return index.time();
  }

  /** The catalog that it holds. Its version is 0 if the project had never been synced. */
  public Catalog catalog(Traits traits) {
    try {
      Map<String, String> entries =
          StoredJson.read(text(BackupIndex.CATALOG), json -> json.map(StoredJson::text));
      return new Catalogs()
          .open(new SavedEntries(new TreeMap<>(entries), index.platform()), traits);
    } catch (IOException failure) {
      throw unreadable(path, failure);
    }
  }

  public boolean hasAttached(String name) {
    return zip.getEntry(BackupIndex.ATTACHED + name) != null;
  }

  /** Writes what was attached under a name. */
  public void extract(String name, OutputStream target) throws IOException {
    try (InputStream in = member(BackupIndex.ATTACHED + name)) {
      in.transferTo(target);
    }
  }

  @Override
  public void read(String name, List<Type> types, Consumer<@Nullable Object[]> sink) {
    int number = index.tables().indexOf(name);
    if (number < 0) {
      throw fault(path, "the backup has no rows for `" + name + "`");
    }
    List<Domain> domains = types.stream().map(Domain::of).toList();
    @Nullable Object[] row = new Object[types.size()];
    try (InputStream in = member(BackupIndex.memberOf(number));
        JsonParser json = BackupIndex.JSON.createParser(in)) {
      while (json.nextToken() != null) {
        Cancellation.current().check();
        if (!readRow(json, domains, row)) {
          throw fault(
              path, "the backup's rows of `" + name + "` do not have " + types.size() + " columns");
        }
        sink.accept(row);
      }
    } catch (IOException failure) {
      throw unreadable(path, failure);
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  private static boolean readRow(JsonParser json, List<Domain> domains, @Nullable Object[] row)
      throws IOException {
    for (int column = 0; column < row.length; column++) {
      String text = json.nextTextValue();
      if (text == null && json.currentToken() != JsonToken.VALUE_NULL) {
        return false;
      }
      row[column] = text == null ? null : domains.get(column).parse(text);
    }
    return json.nextToken() == JsonToken.END_ARRAY;
  }

  /** A {@link ZipFile} does not check its members' sums. */
  private void requireIntact() throws IOException {
    for (ZipEntry entry : Collections.list(zip.entries())) {
      try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
        in.transferTo(OutputStream.nullOutputStream());
        if (in.getChecksum().getValue() != entry.getCrc()) {
          throw new ZipException(entry.getName() + " has the wrong checksum");
        }
      }
    }
  }

  private String text(String name) throws IOException {
    try (InputStream in = member(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private InputStream member(String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new ZipException(name + " is missing");
    }
    return zip.getInputStream(entry);
  }

  private static ConsortException unreadable(Path path, IOException cause) {
    String message =
        cause instanceof ZipException || cause instanceof EOFException
            ? "this is no backup, or it is damaged or cut short (" + cause.getMessage() + ")"
            : "cannot read the backup: " + cause.getMessage();
    return new ConsortException(fault(path, message).problems(), cause);
  }

  private static ConsortException fault(Path path, String message) {
    return Problem.of(Problem.Category.INPUT, message).at(Place.of(path.toString())).exception();
  }
}
