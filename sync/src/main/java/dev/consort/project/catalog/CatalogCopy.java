package dev.consort.project.catalog;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Program;
import dev.consort.engine.Transaction;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Begins the catalog of a project that moves to another database, or comes from a backup. */
public final class CatalogCopy {
  /** What an engine keeps for itself, and caches that are made again when they are wanted. */
  private static final List<String> LEFT_BEHIND =
      List.of("engine/", Catalog.PROFILES_KEY, Catalog.VIEWS_KEY);

  private CatalogCopy() {}

  /** The entries that a copy is made from. */
  public static Map<String, String> worthSaving(Catalog catalog) {
    Map<String, String> entries = new TreeMap<>(catalog.transaction().entries(""));
    entries.keySet().removeIf(key -> LEFT_BEHIND.stream().anyMatch(key::startsWith));
    return entries;
  }

  /**
   * Gives a catalog that has the old one's version, log and records, but no program and no tables.
   * So the next version there is the old one's successor, and builds everything.
   */
  public static Catalog begin(Catalog old, Transaction target, Traits traits) {
    if (!target.entry(StateEntries.HEAD).isEmpty()) {
      throw Problem.of(Problem.Category.DATABASE, "that database already holds a project")
          .withHelp(
              "nothing is overwritten: name another database or schema, or remove that project first."
                  + " The embedded database is the file .consort/consort.duckdb, and the one in memory the folder .consort/memory")
          .exception();
    }
    Map<String, String> entries = worthSaving(old);
    // These describe the old database's tables.
    entries
        .keySet()
        .removeIf(key -> key.equals(StateEntries.HEAD) || key.startsWith(StateEntries.NODE));
    target.store(entries);
    State last = old.state();
    State empty =
        new State(
            last.version(),
            last.mark(),
            last.previousMark(),
            "",
            0,
            State.Footprint.NONE,
            State.INITIAL.nodes(),
            new Stalls(last.stalls().sources(), Map.of()));
    return new Catalog(
        target, traits, new RecentStates(), empty, Program.EMPTY, Catalog.Age.CURRENT);
  }
}
