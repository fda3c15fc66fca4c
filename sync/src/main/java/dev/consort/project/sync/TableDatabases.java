package dev.consort.project.sync;

import dev.consort.algebra.Digests;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.tables.Capture;
import dev.consort.engine.tables.Replication;
import dev.consort.engine.tables.SourceTable;
import dev.consort.engine.tables.UnreadColumns;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.DatabaseSecrets;
import dev.consort.project.sources.TableSource;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Where a project's table sources are, and what their captures are called there. */
final class TableDatabases {
  private final Path folder;
  private final Settings settings;

  /** The whole URLs that have been used, by which a source is reached after its removal. */
  private final Map<String, String> secrets = new ConcurrentHashMap<>();

  TableDatabases(Path folder, Settings settings) {
    this.folder = folder;
    this.settings = settings;
  }

  PostgresUrl url(TableSource source) {
    if (source.database().isEmpty()) {
      requireServer(source);
      return parse(settings.database());
    }
    String whole = source.secretDatabase(folder);
    secrets.put(source.database(), whole);
    return parse(whole);
  }

  PostgresUrl url(Installed capture) {
    String stored = capture.database();
    if (stored.isEmpty()) {
      return parse(settings.database());
    }
    if (stored.equals(DatabaseSecrets.withoutPasswords(settings.database()))) {
      // The project has moved to another schema of the capture's database.
      return parse(settings.database());
    }
    String written = DatabaseSecrets.reveal(folder, stored, capture.place());
    return parse(written.equals(stored) ? secrets.getOrDefault(stored, stored) : written);
  }

  SourceDatabase connect(TableSource source) {
    try {
      return SourceDatabase.reading(url(source));
    } catch (ConsortException failure) {
      throw failure.problems().get(0).at(source.feed().place()).exception();
    }
  }

  SourceTable open(SourceDatabase database, TableSource source, UnreadColumns unread) {
    return SourceTable.open(
        database,
        source.relation(),
        source.feed(),
        Optional.of(settings.schema()).filter(unused -> source.database().isEmpty()),
        unread);
  }

  /** A capture for a source that has none, under a name that no other project would choose. */
  InstalledCapture newCapture(TableSource source) {
    String project = source.database().isEmpty() ? "" : project();
    String node = source.relation().node();
    String reader = String.join("\0", settings.schema(), project, source.database());
    return new InstalledCapture(
        node,
        source.database(),
        Capture.Name.of(settings.schema(), node, reader),
        source.feed().place());
  }

  /** The same, unless one that a move has handed over has that name. */
  InstalledCapture newCapture(TableSource source, List<InstalledCapture> known) {
    InstalledCapture first = newCapture(source);
    String object = first.name().object();
    return known.stream().noneMatch(each -> each.name().object().equals(object))
        ? first
        : new InstalledCapture(
            first.source(),
            first.database(),
            Capture.Name.of(settings.schema(), first.source(), object),
            first.place());
  }

  /** The slot and publication for one database's replicated sources, if they have none yet. */
  InstalledSlot newSlot(List<TableSource> sources) {
    TableSource first = sources.get(0);
    Optional<String> slot = InstalledSlot.named(sources, TableSource.SLOT);
    Optional<String> publication = InstalledSlot.named(sources, TableSource.PUBLICATION);
    String reader =
        String.join(
            "\0",
            settings.schema(),
            project(),
            first.database(),
            slot.orElse(""),
            publication.orElse(""));
    String own = "consort_" + Digests.of(reader).substring(0, 12);
    return new InstalledSlot(
        own,
        first.relation().node(),
        first.database(),
        new Replication.Names(
            slot.orElse(own), slot.isEmpty(), publication.orElse(own), publication.isEmpty()),
        first.feed().place());
  }

  /** In the project's database a capture moves with its schema, if that is renamed. */
  Capture.Name name(InstalledCapture capture) {
    return capture.database().isEmpty()
        ? new Capture.Name(settings.schema(), capture.name().object())
        : capture.name();
  }

  void requireServer(TableSource source) {
    if (!PostgresUrl.isOne(settings.database())) {
      throw Problem.of(
              Problem.Category.SETTINGS,
              "source `"
                  + source.relation().name()
                  + "` names no database, and this project's is not PostgreSQL")
          .at(source.feed().place())
          .withHelp("add `with (database = \"postgresql://…\")`, or set `database` in consort.toml")
          .exception();
    }
  }

  private String project() {
    return PostgresUrl.isOne(settings.database())
        ? parse(settings.database()).toString()
        : folder.toAbsolutePath().normalize().toString();
  }

  private static PostgresUrl parse(String url) {
    return new PostgresUrl(url, System.getenv());
  }
}
