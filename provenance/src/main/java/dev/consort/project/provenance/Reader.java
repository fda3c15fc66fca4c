package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Program;
import dev.consort.engine.Transaction;
import dev.consort.planner.Matching;
import dev.consort.planner.Statistics;
import dev.consort.project.Decision;
import dev.consort.project.RecordedDecision;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.curation.RecordedDecisions;
import dev.consort.project.status.StallProblems;
import dev.consort.rules.ParsedRow;
import dev.consort.rules.WrittenPlaces;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Small questions to one version of the database. */
final class Reader {
  final Transaction transaction;
  final Roles roles;
  private final Catalog catalog;
  private final Map<String, Statistics> statistics;
  private @Nullable WrittenPlaces places;
  private @Nullable RecordedDecisions decisions;

  Reader(Catalog catalog, Program program, Map<String, Statistics> statistics) {
    this.catalog = catalog;
    this.transaction = catalog.transaction();
    this.roles = new Roles(program);
    this.statistics = statistics;
  }

  /** Up to so many of a term's rows, each once and in order. */
  List<List<@Nullable Object>> first(Term term, int most) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    transaction.read(
        new Query.Limited(new Query.Sorted(Query.net(term.types(), List.of(term))), most),
        row -> rows.add(Arrays.asList(Arrays.copyOf(row, term.head().size()))));
    return rows;
  }

  /** Up to so many of a node's rows that match, in their relation's stored columns. */
  List<List<@Nullable Object>> matching(String node, Pattern pattern, int most) {
    requireCurrent(node);
    return first(
        pattern.matching(Term.copying(Atom.scan(node), pattern.relation().storedTypes())), most);
  }

  /** A stalled relation's rows do not follow from those that it now reads. */
  void requireCurrent(String node) {
    StallProblems.requireCurrent(
        catalog, node, "the rows of `" + roles.relation(node).name() + "` cannot be explained");
  }

  /** Equates rows of a node, by plain equality in the columns that never hold a null. */
  Matching sameRows(Node node) {
    List<Boolean> nullable = Objects.requireNonNull(statistics.get(node.name())).nullable();
    return new Matching(node.types(), nullable);
  }

  /** The program's text is parsed only if a place in it is asked for. */
  WrittenPlaces places() {
    if (places == null) {
      places = new WrittenPlaces(catalog.files());
    }
    return places;
  }

  RecordedDecisions decisions() {
    if (decisions == null) {
      decisions = new RecordedDecisions(catalog.filesToCommit(), roles.program);
    }
    return decisions;
  }

  /** The record of the decision that is in force on exactly this row or pattern. */
  RecordedDecision decision(Decision.Verdict verdict, Pattern row) {
    return decisions()
        .of(
            verdict,
            row.relation(),
            RecordedDecisions.pattern(new ParsedRow(row.relation(), row.cells()), Place.NOWHERE));
  }
}
