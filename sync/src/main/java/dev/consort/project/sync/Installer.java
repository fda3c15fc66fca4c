package dev.consort.project.sync;

import dev.consort.algebra.program.Program;
import dev.consort.engine.Engine;
import dev.consort.engine.Transaction;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.replication.ReplicationSlot;
import dev.consort.engine.replication.SideSession;
import dev.consort.engine.tables.Capture;
import dev.consort.engine.tables.ReplicatedTable;
import dev.consort.engine.tables.Replication;
import dev.consort.engine.tables.SourceTable;
import dev.consort.engine.tables.UnreadColumns;
import dev.consort.project.sources.TableSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Puts triggers, publications and slots beside users' tables, and takes them away. It does so in
 * brief transactions of their own, so the application's writes never wait for a load.
 */
final class Installer {
  /** Something to install or mend, and the sources that it is for. */
  record Need(Installed wanted, List<TableSource> sources, List<UnreadColumns> unread) {
    static Need of(Installed wanted, List<TableLoader> loaders) {
      return new Need(
          wanted,
          loaders.stream().map(TableLoader::declared).toList(),
          loaders.stream().map(loader -> loader.table().unread()).toList());
    }
  }

  private final TableDatabases databases;
  private final FollowedDatabases followed;
  private final Engine engine;
  private final Map<Need, List<String>> published = new HashMap<>();

  Installer(TableDatabases databases, FollowedDatabases followed, Engine engine) {
    this.databases = databases;
    this.followed = followed;
    this.engine = engine;
  }

  void install(List<Need> needs, TableLessons lessons, Consumer<String> progress) {
    try (Transaction transaction = engine.write()) {
      needs.forEach(need -> need.wanted().record(transaction));
      transaction.commit();
    }
    // This transaction only keeps other writers of the project from doing the same.
    try (Transaction transaction = engine.write()) {
      List<Installed> recorded = Installed.all(transaction);
      for (Need need : needs) {
        if (recorded.contains(need.wanted())) {
          progress.accept("installing " + need.wanted().kind());
          lessons.preparing(need.wanted().database(), () -> install(need, lessons, progress));
        }
      }
    }
  }

  /** Takes out of the publications that stay what was added for sources that a program lacks. */
  void withdrawAdded(Program program) {
    Set<String> declared =
        TableSource.of(program).stream()
            .filter(TableSource::isReplicated)
            .map(source -> source.feed().location())
            .collect(Collectors.toSet());
    published.forEach(
        (need, added) -> {
          if (need.wanted() instanceof InstalledSlot slot
              && !slot.isUnusedBy(program)
              && !need.sources().stream()
                  .allMatch(source -> declared.contains(source.feed().location()))) {
            SourceDatabase.altering(
                databases.url(need.sources().get(0)),
                database -> Replication.withdraw(database, slot.names(), added));
          }
        });
  }

  /** Gives a line for each thing that was there. */
  List<String> remove(Installed installed) {
    PostgresUrl url = databases.url(installed);
    List<String> removed = new ArrayList<>();
    if (installed instanceof InstalledCapture capture) {
      SourceDatabase.altering(
          url,
          database -> {
            removed.clear();
            if (Capture.exists(database, databases.name(capture))) {
              removed.add("the triggers and log of `" + capture.source() + "`");
            }
            Capture.remove(database, databases.name(capture));
          });
    } else if (installed instanceof InstalledSlot slot) {
      followed.linkTo(slot.database()).closeStream();
      try (var side = new SideSession(url)) {
        if (slot.names().ownsSlot() && new ReplicationSlot(side, slot.names().slot()).drop()) {
          removed.add("the slot " + slot.names().slot());
        }
      }
      List<String> dropped = new ArrayList<>();
      SourceDatabase.altering(
          url,
          database -> {
            dropped.clear();
            dropped.addAll(Replication.unpublish(database, slot.names()));
          });
      removed.addAll(dropped);
    }
    return removed.stream().map(what -> what + " from " + url).toList();
  }

  private void install(Need need, TableLessons lessons, Consumer<String> progress) {
    PostgresUrl url = databases.url(need.sources().get(0));
    if (need.wanted() instanceof InstalledCapture capture) {
      SourceDatabase.altering(
          url,
          database -> {
            var found = Capture.inspect(open(database, need).get(0), databases.name(capture));
            if (!found.isInstalled()) {
              found.install();
            }
          });
    } else if (need.wanted() instanceof InstalledSlot installed) {
      try (var side = new SideSession(url)) {
        var slot = new ReplicationSlot(side, installed.names().slot());
        List<String> coverages = publish(need, installed, slot);
        progress.accept("waiting for the transactions that are writing to " + url);
        if (slot.state().filter(ReplicationSlot.SlotState::isWhole).isEmpty()) {
          followed.linkTo(installed.database()).closeStream();
          boolean unused = slot.drop();
          slot.create();
        }
        lessons.recordOrigin(
            installed.database(), new TableLessons.Origin(coverages, slot.settle()));
      }
    }
  }

  /** Gives how each table is then published. */
  private List<String> publish(Need need, InstalledSlot installed, ReplicationSlot slot) {
    PostgresUrl url = slot.session().url();
    SourceDatabase.altering(
        url, database -> published.put(need, inspect(database, need, installed, slot).publish()));
    try (SourceDatabase database = SourceDatabase.reading(url)) {
      return inspect(database, need, installed, slot).coverages();
    }
  }

  private Replication inspect(
      SourceDatabase database, Need need, InstalledSlot installed, ReplicationSlot slot) {
    List<ReplicatedTable> tables =
        open(database, need).stream().map(ReplicatedTable::inspect).toList();
    return Replication.inspect(installed.names(), tables, slot.state());
  }

  private List<SourceTable> open(SourceDatabase database, Need need) {
    return IntStream.range(0, need.sources().size())
        .mapToObj(
            index -> databases.open(database, need.sources().get(index), need.unread().get(index)))
        .toList();
  }
}
