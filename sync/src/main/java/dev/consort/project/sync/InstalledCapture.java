package dev.consort.project.sync;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.engine.tables.Capture;
import dev.consort.project.catalog.StoredForms;
import dev.consort.project.catalog.StoredJson;
import dev.consort.project.sources.TableSource;
import java.util.List;
import java.util.Map;

/**
 * The catalog's note of triggers that may exist. It is committed before they are made and dropped
 * after they are, so that no crash leaves any that the project does not know of.
 *
 * @param database a URL without passwords, or the empty text for the project's database
 * @param place where the source was declared
 */
public record InstalledCapture(String source, String database, Capture.Name name, Place place) {
  private static final String KEY = "captures/";

  static List<InstalledCapture> all(Transaction transaction) {
    return transaction.entries(KEY).values().stream()
        .map(json -> StoredJson.read(json, InstalledCapture::of))
        .toList();
  }

  /** Whether {@code sync --drop} may name this source, to leave its triggers where they are. */
  static boolean exists(Transaction transaction, String source) {
    return all(transaction).stream().anyMatch(capture -> capture.isOf(source));
  }

  boolean isOf(String sourceName) {
    return source.equals(Relation.nodeOf(sourceName));
  }

  boolean serves(TableSource declared) {
    return declared.isCaptured()
        && isOf(declared.relation().name())
        && database.equals(declared.database());
  }

  boolean isUnusedBy(Program program) {
    return TableSource.of(program).stream().noneMatch(this::serves);
  }

  void record(Transaction transaction) {
    Object json =
        StoredJson.object(
            "source",
            source,
            "database",
            database,
            "name",
            StoredJson.object("schema", name.schema(), "object", name.object()),
            "place",
            StoredForms.of(place));
    transaction.store(Map.of(KEY + name.object(), StoredJson.write(json)));
  }

  void forget(Transaction transaction) {
    transaction.store(Map.of(KEY + name.object(), ""));
  }

  private static InstalledCapture of(StoredJson json) {
    StoredJson name = json.get("name");
    return new InstalledCapture(
        json.text("source"),
        json.text("database"),
        new Capture.Name(name.text("schema"), name.text("object")),
        StoredForms.place(json.get("place")));
  }
}
