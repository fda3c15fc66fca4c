package dev.consort.project.sync;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.engine.Transaction;
import dev.consort.engine.replication.StreamPosition;
import dev.consort.engine.tables.Replication;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.StoredForms;
import dev.consort.project.catalog.StoredJson;
import dev.consort.project.sources.TableSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The slot and publication that all replicated sources of one database share. The position of their
 * stored rows is an entry of its own, since it commits with each change.
 *
 * @param id names both entries
 */
record InstalledSlot(
    String id, String source, String database, Replication.Names names, Place place)
    implements Installed {
  private static final String KEY = "slots/";
  private static final String POSITION_KEY = "positions/";

  static List<InstalledSlot> all(Transaction transaction) {
    return transaction.entries(KEY).values().stream()
        .map(json -> StoredJson.read(json, InstalledSlot::of))
        .toList();
  }

  /** The slot or publication that any of one database's sources names. They must agree. */
  static Optional<String> named(List<TableSource> sources, String option) {
    List<SourceFeed.Option> given =
        sources.stream().flatMap(source -> source.option(option).stream()).toList();
    for (SourceFeed.Option other : given) {
      if (!other.value().equals(given.get(0).value())) {
        throw Problem.of(
                Problem.Category.INPUT, "the replicated tables of one database share one " + option)
            .at(other.place())
            .withNote("`" + given.get(0).value() + "` is named here", given.get(0).place())
            .exception();
      }
    }
    return given.stream().findFirst().map(SourceFeed.Option::value);
  }

  /** Whether it is for these, which are all the replicated sources of one database. */
  boolean serves(List<TableSource> sources) {
    return !sources.isEmpty()
        && database.equals(sources.get(0).database())
        && named(sources, TableSource.SLOT).equals(given(names.slot(), names.ownsSlot()))
        && named(sources, TableSource.PUBLICATION)
            .equals(given(names.publication(), names.ownsPublication()));
  }

  @Override
  public boolean isUnusedBy(Program program) {
    return !serves(sourcesIn(program));
  }

  List<TableSource> sourcesIn(Program program) {
    return TableSource.replicatedIn(program, database);
  }

  @Override
  public String kind() {
    return "slot and publication";
  }

  InstalledSlot in(String otherDatabase) {
    return new InstalledSlot(id, source, otherDatabase, names, place);
  }

  /** What the stored rows hold, if that was recorded under the same lineage. */
  Optional<StreamPosition> position(Transaction transaction, String lineage) {
    String entry = transaction.entry(POSITION_KEY + id);
    return entry.startsWith(lineage + " ")
        ? Optional.of(StreamPosition.parse(entry.substring(lineage.length() + 1)))
        : Optional.empty();
  }

  void recordPosition(Catalog catalog, String lineage, StreamPosition position) {
    catalog.recordEntry(POSITION_KEY + id, lineage + " " + position.text());
  }

  @Override
  public void record(Transaction transaction) {
    Object json =
        StoredJson.object(
            "id", id,
            "source", source,
            "database", database,
            "slot", names.slot(),
            "ownsSlot", names.ownsSlot(),
            "publication", names.publication(),
            "ownsPublication", names.ownsPublication(),
            "place", StoredForms.of(place));
    transaction.store(Map.of(KEY + id, StoredJson.write(json)));
  }

  @Override
  public void forget(Transaction transaction) {
    transaction.store(Map.of(KEY + id, "", POSITION_KEY + id, ""));
  }

  private static Optional<String> given(String name, boolean isOwn) {
    return isOwn ? Optional.empty() : Optional.of(name);
  }

  private static InstalledSlot of(StoredJson json) {
    return new InstalledSlot(
        json.text("id"),
        json.text("source"),
        json.text("database"),
        new Replication.Names(
            json.text("slot"),
            json.get("ownsSlot").flag(),
            json.text("publication"),
            json.get("ownsPublication").flag()),
        StoredForms.place(json.get("place")));
  }
}
