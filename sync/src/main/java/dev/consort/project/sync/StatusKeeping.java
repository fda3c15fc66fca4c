package dev.consort.project.sync;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stalls;
import dev.consort.project.catalog.State;
import dev.consort.project.status.Freshness;
import dev.consort.project.status.LastRead;
import dev.consort.project.status.Leeway;
import dev.consort.project.status.PastStalls;
import dev.consort.project.status.Patience;
import dev.consort.project.status.StatusView;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stores, with a write, what it has read and what it leaves stalled. */
final class StatusKeeping {
  private StatusKeeping() {}

  /** The same object as before, if the write has changed none of it. */
  static Stalls stallsAfter(Update update) {
    Stalls last = update.catalog().state().stalls();
    if (last.sources().isEmpty() && update.stalled().isAllWell()) {
      return last;
    }
    var next = new Stalls(update.readings().stalled(), Map.copyOf(update.stalled().held()));
    return next.equals(last) ? last : next;
  }

  /** Commits an update whose version, if it makes one, has been recorded. */
  static void commit(Update update) {
    Catalog catalog = update.catalog();
    Freshness freshness = update.leeway().freshness();
    Map<String, LastRead> reads = update.readings().reads();
    Stalls stalls = update.state().stalls();
    boolean hasTurned = !stalls.equals(catalog.state().stalls());
    if (hasTurned && !update.isNewVersion()) {
      catalog.recordStalls(stalls);
    } else if (hasTurned) {
      PastStalls.recordEnded(catalog, update.state());
    }
    boolean saves =
        hasTurned
            || update.isProgramEdited()
            || (update.leeway().kind() == Leeway.Kind.STALLING
                ? freshness.isTimeToSave(update.isNewVersion())
                : !reads.isEmpty());
    if (saves) {
      StatusView.save(catalog, update.program(), update.state(), freshness, reads);
    }
    catalog.commit();
    freshness.committed(reads, saves);
    freshness.health().observe(update.program(), update.state());
  }

  /**
   * Stalls the sources whose changes a failed update has held back, in a later transaction. If
   * another write has come between, it is left to the next try.
   */
  static void holdBack(Update failed, Catalog later, List<Problem> cause) {
    State then = failed.catalog().state();
    State now = later.state();
    if (failed.isProgramEdited()
        || later.isOutdated()
        || !now.programDigest().equals(then.programDigest())
        || !now.stalls().sources().equals(then.stalls().sources())) {
      return;
    }
    var stalls = new Stalls(failed.readings().heldBack(later, cause), now.stalls().nodes());
    Freshness freshness = failed.leeway().freshness();
    Map<String, LastRead> unchanged = new HashMap<>(failed.readings().reads());
    unchanged.keySet().removeAll(stalls.sources().keySet());
    boolean saves = !stalls.equals(now.stalls());
    if (saves) {
      later.recordStalls(stalls);
      StatusView.save(later, later.program(), now.withStalls(stalls), freshness, unchanged);
      later.commit();
    }
    freshness.committed(unchanged, saves);
    freshness.health().observe(later.program(), now.withStalls(stalls));
  }

  static boolean isCatchUpDue(Program program, Stalls stalls, Freshness freshness) {
    return freshness.needsSaving()
        || (!stalls.isEmpty() && isAnyDue(program, stalls, freshness.patience()));
  }

  private static boolean isAnyDue(Program program, Stalls stalls, Patience patience) {
    return stalls.sources().keySet().stream()
            .filter(source -> !source.equals(Stalls.CLOCK))
            .map(new SourceGroups(program)::nameOf)
            .anyMatch(patience::isDue)
        || program.strata().stream()
            .map(stratum -> stratum.nodes().get(0).name())
            .anyMatch(node -> StalledStrata.isDue(node, stalls.nodes().get(node), patience));
  }
}
