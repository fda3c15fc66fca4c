package dev.consort.engine.spark.warehouse;

import dev.consort.engine.spark.warehouse.VersionManifest.Leftover;
import dev.consort.engine.spark.warehouse.VersionManifest.Leftover.Kind;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Collects what a commit supersedes, and removes what readers have had long enough to finish with.
 */
final class Leftovers {
  private final Versions versions;
  private final List<Leftover> waiting;
  private final Instant now = Instant.now();

  /** Starts from those of a manifest that is about to be replaced, and that manifest itself. */
  Leftovers(Versions versions, VersionManifest before) {
    this.versions = versions;
    this.waiting = new ArrayList<>(before.leftovers());
    if (before.snapshot() != VersionManifest.NONE) {
      add(Kind.SNAPSHOT, VersionManifest.TABLE, before.snapshot());
      before.files().forEach(file -> add(Kind.FILE, file.location(), VersionManifest.NONE));
    }
  }

  List<Leftover> all() {
    return waiting;
  }

  void add(Kind kind, String name, long snapshot) {
    waiting.add(new Leftover(kind, name, snapshot, now));
  }

  /** A table that was dropped is in use again. */
  void revive(String table) {
    waiting.removeIf(left -> left.kind() == Kind.TABLE && left.name().equals(table));
  }

  /** Never removes what was added here, which is in use until the commit succeeds. */
  void removeOlderThan(Duration age, VersionManifest before) throws IOException {
    Set<Leftover> due = new LinkedHashSet<>(before.leftovers());
    due.retainAll(new HashSet<>(waiting));
    due.removeIf(left -> left.since().plus(age).isAfter(now));
    Map<String, Set<Long>> snapshots = new TreeMap<>();
    for (Leftover left : due) {
      if (left.kind() == Kind.SNAPSHOT) {
        snapshots.computeIfAbsent(left.name(), table -> new HashSet<>()).add(left.snapshot());
      }
    }
    snapshots.forEach(
        (table, ids) ->
            versions.tables().expire(table, snapshot -> ids.contains(snapshot.snapshotId())));
    for (Leftover left : due) {
      if (left.kind() == Kind.TABLE) {
        versions.tables().drop(left.name());
      } else if (left.kind() == Kind.FILE) {
        delete(left.name());
      }
    }
    waiting.removeAll(due);
  }

  /** The last file of a run takes the run's folder with it. */
  private void delete(String file) throws IOException {
    Warehouse warehouse = versions.warehouse();
    String gone = file;
    do {
      warehouse.delete(gone);
      gone = gone.substring(0, gone.lastIndexOf('/'));
    } while (gone.startsWith(warehouse.at(Run.DATA + "/")) && warehouse.list(gone).isEmpty());
  }
}
