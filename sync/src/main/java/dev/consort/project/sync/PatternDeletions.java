package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Relation;
import dev.consort.project.RowPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Deletes every row of one kept source that some pattern matches. */
record PatternDeletions(Update update, Relation source, List<RowPattern> patterns) {
  void apply() {
    Table change = Table.change(node());
    if (patterns.size() == 1) {
      collect(new Step.Compute(change, matching(patterns.get(0))), change, 0, patterns.get(0));
    } else {
      Table matched = new Table(node(), "matched");
      for (RowPattern pattern : patterns) {
        long before = update.transaction().count(matched);
        collect(new Step.Append(matched, matching(pattern)), matched, before, pattern);
      }
      // A row that several patterns match is deleted once: they all give it the same weight.
      update.compute(change, Query.ranked(types(), Query.talliedRowsOf(matched, types()).terms()));
    }
    Node node = update.node(node());
    update.sources().record(node, change, update.situation().statistics(node()).nullable(), "");
    update.run(
        !update.catalog().traits().hasIndexes()
            ? removals()
            : List.of(update.sources().applying(node)));
  }

  private void collect(Step step, Table target, long before, RowPattern pattern) {
    update.transaction().run(List.of(step));
    if (update.transaction().count(target) == before) {
      throw noRowMatches(pattern);
    }
  }

  /** Without an index, testing a pattern again is far cheaper than finding each of its rows. */
  private List<Step> removals() {
    Table unit = new Table(node(), "unit");
    Term oneRow = Term.of(List.of(), List.of(), List.of(Expr.of(true)));
    List<Step> steps = new ArrayList<>();
    steps.add(new Step.Compute(unit, Query.copies(oneRow.types(), List.of(oneRow))));
    patterns.forEach(pattern -> steps.add(new Step.Remove(rows(), unit, conditions(pattern))));
    return steps;
  }

  private Query matching(RowPattern pattern) {
    Term found = Term.copying(Atom.scan(rows()), types()).where(conditions(pattern));
    return Query.net(types(), List.of(found.times(-1)));
  }

  private List<Expr> conditions(RowPattern pattern) {
    List<Expr> conditions = new ArrayList<>();
    new TreeMap<>(pattern.values())
        .forEach(
            (column, value) -> {
              Expr field = new Expr.Field(0, column, types().get(column));
              Object fitted = Values.fit(value, source, column, pattern.place());
              conditions.add(
                  value == null
                      ? Expr.test(Function.IS_NULL, field)
                      : Expr.test(Function.EQUAL, field, new Expr.Literal(fitted, field.type())));
            });
    return conditions;
  }

  private ConsortException noRowMatches(RowPattern pattern) {
    String fact = Values.pattern(source, pattern);
    return Problem.of(Problem.Category.INPUT, "cannot delete " + fact + ": no row matches")
        .coded(Problem.Code.NO_SUCH_ROW)
        .at(pattern.place())
        .exception();
  }

  private String node() {
    return update.program().sourceNode(source);
  }

  private Table rows() {
    return Table.rows(node());
  }

  private List<Type> types() {
    return source.storedTypes();
  }
}
