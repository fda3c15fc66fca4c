package dev.consort.project.sync;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Assertion;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.values.Domain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Fails a write that would leave a row where the program asserts none. */
final class Assertions {
  private static final int ROWS_SHOWN = 5;

  private Assertions() {}

  static void check(Update update) {
    if (!update.isProgramEdited() && !reachesAnAssertion(update)) {
      return;
    }
    List<Problem> problems =
        update.program().assertions().stream()
            .filter(assertion -> update.situation().rows(assertion.node()) > 0)
            .map(assertion -> problem(update, assertion))
            .toList();
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
  }

  /** The last version held every assertion, so only a node that gains rows can fail one. */
  private static boolean reachesAnAssertion(Update update) {
    for (String node : update.situation().touched()) {
      if (update.outline().isAssertedEmpty(node) && update.situation().gains(node)) {
        return true;
      }
    }
    return false;
  }

  /** A constraint's node has its complaint, and then the values that cause it. */
  private static Problem brokenConstraint(Update update, Assertion assertion) {
    List<Type> types = update.node(assertion.node()).types();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Query sorted = new Query.Sorted(Query.rowsOf(Table.rows(assertion.node()), types));
    update
        .transaction()
        .read(new Query.Limited(sorted, ROWS_SHOWN), row -> rows.add(Arrays.asList(row.clone())));
    Problem problem =
        Problem.of(Problem.Category.ASSERTION, String.valueOf(rows.get(0).get(0)))
            .coded(assertion.code())
            .at(assertion.place());
    for (List<@Nullable Object> row : rows) {
      var values = new StringJoiner(", ", "(", ")");
      for (int column = 1; column < types.size(); column++) {
        Object value = row.get(column);
        values.add(value == null ? "null" : Domain.of(types.get(column)).literal(value));
      }
      problem = problem.withNote(values.toString());
    }
    long more = update.situation().rows(assertion.node()) - rows.size();
    return more > 0 ? problem.withNote("and " + more + " more") : problem;
  }

  private static Problem problem(Update update, Assertion assertion) {
    if (update.node(assertion.node()).isHidden()) {
      return brokenConstraint(update, assertion);
    }
    Relation relation = update.program().relation(assertion.node()).orElseThrow();
    long rows = update.situation().rows(assertion.node());
    List<Problem.Note> notes = new ArrayList<>();
    Query sorted =
        new Query.Sorted(Query.rowsOf(Table.rows(relation.node()), relation.storedTypes()));
    update
        .transaction()
        .read(
            new Query.Limited(sorted, ROWS_SHOWN),
            row ->
                notes.add(
                    new Problem.Note(
                        Values.fact(relation, Values.visible(relation, row)), Place.NOWHERE)));
    if (rows > ROWS_SHOWN) {
      notes.add(new Problem.Note("and " + (rows - ROWS_SHOWN) + " more", Place.NOWHERE));
    }
    String message =
        "assertion failed: `"
            + relation.name()
            + "` would have "
            + rows
            + (rows == 1 ? " row" : " rows");
    return new Problem(Problem.Category.ASSERTION, message, assertion.place(), notes, "");
  }
}
