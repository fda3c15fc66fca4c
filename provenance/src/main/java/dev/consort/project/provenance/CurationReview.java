package dev.consort.project.provenance;

import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Statistics;
import dev.consort.project.Conflict;
import dev.consort.project.Decision;
import dev.consort.project.RecordedDecision;
import dev.consort.project.RowPattern;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.curation.Conflicts;
import dev.consort.project.curation.EqualityConflicts;
import dev.consort.project.curation.StaleRejections;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What a curator has to look at in one version: conflicts, decisions, and those that are stale. */
public final class CurationReview {
  /** The conflicts that are held at once. More than that take another pass over their keys. */
  private static final int WINDOW = 100_000;

  private final Reader reader;
  private final Program program;

  /** Users reach it through {@code Snapshot}. */
  public CurationReview(Catalog catalog, Program program, Map<String, Statistics> statistics) {
    this.reader = new Reader(catalog, program, statistics);
    this.program = program;
  }

  /**
   * Some of the wanted conflicts, in order of relation and key.
   *
   * @param wanted sees sides that name neither claimants nor decisions yet
   * @return how many are wanted in all
   */
  public long conflicts(
      Predicate<Conflict> wanted, long skip, long limit, Consumer<Conflict> conflicts) {
    long total;
    long given = 0;
    do {
      long size = Math.min(WINDOW, limit - given);
      total = window(wanted, skip + given, size, conflicts);
      given += size;
    } while (given < limit && given < total - skip);
    return total;
  }

  public List<RecordedDecision> decisions() {
    return reader.decisions().all();
  }

  /**
   * Of the wanted relations, the acceptances that no source supports and then the rejections that
   * match nothing. A peer's acceptances are left to that peer.
   */
  public List<RecordedDecision> stale(Predicate<Relation> wanted) {
    List<RecordedDecision> stale = new ArrayList<>();
    Map<String, List<RecordedDecision>> accepted =
        decisions().stream()
            .filter(each -> each.verdict() == Decision.Verdict.ACCEPT)
            .collect(
                Collectors.groupingBy(
                    each -> each.pattern().relation(), TreeMap::new, Collectors.toList()));
    accepted.forEach(
        (name, rows) -> {
          if (wanted.test(relation(name))) {
            stale.addAll(new StaleAcceptances(reader, relation(name)).among(rows));
          }
        });
    List<RowPattern> unmatched = new ArrayList<>();
    StaleRejections.read(program, wanted, reader.transaction, unmatched::add);
    unmatched.forEach(
        pattern ->
            stale.add(
                reader
                    .decisions()
                    .of(Decision.Verdict.REJECT, relation(pattern.relation()), pattern)));
    return stale;
  }

  /** Claimants take queries of their own, which cannot run while the conflicts are being read. */
  private long window(
      Predicate<Conflict> wanted, long skip, long size, Consumer<Conflict> conflicts) {
    Claimants claimants = new Claimants(reader);
    long[] seen = {0};
    Predicate<Conflict> isOnPage =
        conflict -> wanted.test(conflict) && ++seen[0] > skip && seen[0] - skip <= size;
    for (Governance.Key key : program.governance().keys()) {
      List<Conflict> held = new ArrayList<>();
      Conflicts.read(
          relation(key.relation()),
          key,
          reader.transaction,
          conflict -> {
            if (isOnPage.test(conflict)) {
              held.add(conflict);
            }
          });
      claimants.named(key, held).forEach(conflicts);
    }
    for (Governance.Equality equality : program.governance().equalities()) {
      List<Conflict> held = new ArrayList<>();
      EqualityConflicts.read(
          program,
          equality,
          reader.transaction,
          conflict -> {
            if (isOnPage.test(conflict)) {
              held.add(conflict);
            }
          });
      held.forEach(conflicts);
    }
    return seen[0];
  }

  private Relation relation(String name) {
    return program.relation(name).orElseThrow();
  }
}
