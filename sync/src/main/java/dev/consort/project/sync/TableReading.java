package dev.consort.project.sync;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.project.sources.TableSource;
import dev.consort.project.status.Leeway;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One attempt of a command at its table sources. */
public final class TableReading implements AutoCloseable {
  private final TableDatabases databases;
  private final FollowedDatabases followed;
  private final TableLessons lessons;
  private final boolean commits;
  private final List<DatabaseReading> readings = new ArrayList<>();
  private final List<Installed> unused = new ArrayList<>();
  private Vigil.@Nullable Sighting sighting;

  TableReading(
      TableDatabases databases, FollowedDatabases followed, TableLessons lessons, boolean commits) {
    this.databases = databases;
    this.followed = followed;
    this.lessons = lessons;
    this.commits = commits;
  }

  /** Lets it take only what a follower has seen arrive, and spare itself a snapshot. */
  public void settleFor(Vigil.Sighting arrived) {
    sighting = arrived;
  }

  void load(Update update) {
    read(update, commits ? DatabaseReading.Purpose.COMMIT : DatabaseReading.Purpose.PREVIEW);
  }

  /** Like {@link #load}, but a captured table's change is only what its capture has missed. */
  void audit(Update update) {
    read(update, DatabaseReading.Purpose.AUDIT);
  }

  /** Every table is held before any is read, so that few can be truncated after the snapshot. */
  private void read(Update update, DatabaseReading.Purpose purpose) {
    List<DatabaseReading> held = new ArrayList<>();
    wanted(update)
        .forEach(
            (database, sources) -> {
              var reading =
                  new DatabaseReading(
                      update, databases, lessons, followed.linkTo(database), sources, purpose);
              readings.add(reading);
              reading.blaming(
                  () -> {
                    if (sighting == null || !reading.loadArrived(sighting)) {
                      reading.hold();
                      held.add(reading);
                    }
                  });
            });
    if (commits && (update.isProgramEdited() || update.leeway().kind() != Leeway.Kind.STALLING)) {
      Installed.all(update.transaction()).stream()
          .filter(each -> each.isUnusedBy(update.program()))
          .forEach(unused::add);
      unused.forEach(each -> requireRemovable(each, update));
    }
    if (commits && !needs().isEmpty()) {
      // What is installed must be committed before the snapshot that it continues from.
      throw new TableLessons.StartOver();
    }
    held.forEach(reading -> reading.blaming(reading::load));
  }

  /**
   * Empties the logs, as the last thing before the project commits. Other databases commit first,
   * while the next writer still waits; should the project then fail, its marks will not match.
   */
  void consume() {
    if (commits) {
      readings.forEach(reading -> reading.blaming(reading::consume));
    }
  }

  /** Lets the slots move on, once the project has committed. */
  void confirm() {
    readings.forEach(DatabaseReading::confirm);
  }

  /** What to install before the next attempt. */
  List<Installer.Need> needs() {
    List<Installer.Need> needs = new ArrayList<>();
    readings.forEach(reading -> needs.addAll(reading.needs()));
    return needs;
  }

  boolean leavesUnused() {
    return !unused.isEmpty();
  }

  @Override
  public void close() {
    readings.forEach(DatabaseReading::close);
  }

  /** By database. Its captured tables are read together, so that no transaction is split. */
  private static Map<String, List<TableSource>> wanted(Update update) {
    Predicate<TableSource> isAsked = source -> update.readings().wants(source.relation());
    Map<String, List<TableSource>> wanted = new LinkedHashMap<>();
    update
        .outline()
        .tablesByDatabase()
        .forEach(
            (database, all) -> {
              boolean withCaptured = all.stream().anyMatch(isAsked.and(TableSource::isCaptured));
              List<TableSource> sources =
                  all.stream()
                      .filter(source -> source.isCaptured() ? withCaptured : isAsked.test(source))
                      .toList();
              if (!sources.isEmpty()) {
                wanted.put(database, sources);
              }
            });
    return wanted;
  }

  private void requireRemovable(Installed installed, Update update) {
    if (update.options().drop().stream().anyMatch(installed::isOf)) {
      return;
    }
    try {
      SourceDatabase.reading(databases.url(installed)).close();
    } catch (ConsortException failure) {
      throw failure
          .problems()
          .get(0)
          .withNote(
              "the "
                  + installed.kind()
                  + " of the former source `"
                  + installed.source()
                  + "` must be removed")
          .withHelp(
              "passwords are not stored, so give it in PGPASSWORD; or, if that database is gone, run `consort sync --drop "
                  + installed.source()
                  + "`")
          .exception();
    }
  }
}
