package dev.consort.project.catalog;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Traits;
import dev.consort.algebra.program.Program;
import dev.consort.engine.Transaction;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Begins the catalog of a project that moves to another database. */
public final class CatalogCopy {
  /** What describes the old database's tables or is only a cache, and what its engine keeps. */
  private static final List<String> LEFT_BEHIND =
      List.of(
          "engine/", StateEntries.HEAD, StateEntries.NODE, Catalog.PROFILES_KEY, Catalog.VIEWS_KEY);

  private CatalogCopy() {}

  /**
   * Gives a catalog that has the old one's version, log and records, but no program and no tables.
   * So the next version there is the old one's successor, and builds everything.
   */
  public static Catalog begin(Catalog old, Transaction target, Traits traits) {
    if (!target.entry(StateEntries.HEAD).isEmpty()) {
      throw Problem.of(Problem.Category.DATABASE, "the database to move to already holds a project")
          .withHelp(
              "a move overwrites nothing: name another database or schema, or remove that project first")
          .exception();
    }
    Map<String, String> entries = new TreeMap<>(old.transaction().entries(""));
    entries.keySet().removeIf(key -> LEFT_BEHIND.stream().anyMatch(key::startsWith));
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
            Stalls.NONE);
    return new Catalog(
        target, traits, new RecentStates(), empty, Program.EMPTY, Catalog.Age.CURRENT);
  }
}
