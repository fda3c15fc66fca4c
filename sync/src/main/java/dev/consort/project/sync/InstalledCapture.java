package dev.consort.project.sync;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Program;
import dev.consort.engine.Transaction;
import dev.consort.engine.tables.Capture;
import dev.consort.project.catalog.StoredForms;
import dev.consort.project.catalog.StoredJson;
import dev.consort.project.sources.TableSource;
import java.util.List;
import java.util.Map;

/** The triggers, function and log that capture one source's table. */
public record InstalledCapture(String source, String database, Capture.Name name, Place place)
    implements Installed {
  private static final String KEY = "captures/";

  static List<InstalledCapture> all(Transaction transaction) {
    return transaction.entries(KEY).values().stream()
        .map(json -> StoredJson.read(json, InstalledCapture::of))
        .toList();
  }

  boolean serves(TableSource declared) {
    return declared.hasTriggers()
        && isOf(declared.relation().name())
        && database.equals(declared.database());
  }

  @Override
  public boolean isUnusedBy(Program program) {
    return TableSource.of(program).stream().noneMatch(this::serves);
  }

  @Override
  public String kind() {
    return "triggers";
  }

  @Override
  public void record(Transaction transaction) {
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

  @Override
  public void forget(Transaction transaction) {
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
