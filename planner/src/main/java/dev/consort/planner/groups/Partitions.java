package dev.consort.planner.groups;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import dev.consort.planner.Situation;
import java.util.ArrayList;
import java.util.List;

/**
 * What windows and top-k share: their rows begin with their input's, and a change replaces whole
 * partitions.
 *
 * @param columns those that name a partition
 * @param matching of the node's rows
 */
record Partitions(Node.Grouped node, List<Integer> columns, Matching matching, Traits traits) {
  Table table(String part) {
    return new Table(node.name(), part);
  }

  Query inputChange(Situation situation) {
    return DeferFailures.net(node.inputTypes(), situation.inputChange(node));
  }

  /** The keys of the partitions in which a term has a row, each once. */
  Query keysOf(Term term) {
    Term keys = term.withHead(columns.isEmpty() ? List.of(Expr.of(true)) : keysIn(term));
    return Query.net(keys.types(), List.of(keys));
  }

  /** The input's present rows in the partitions that a table lists. */
  Query inputWithin(Table keys) {
    return new PushKeysDown(keys, columns, matching.on(columns), traits)
        .into(node.inputTypes(), node.input());
  }

  Term storedWithin(Table keys) {
    Term stored = matching.rowsOf(Table.rows(node.name()));
    return stored.joining(Atom.scan(keys)).where(matches(stored));
  }

  Term outside(Term term, Table keys) {
    return term.joining(Atom.absent(keys, matches(term)));
  }

  /** Puts the rows of some queries in place of the stored partitions that a table lists. */
  List<Step> replace(Table keys, List<Query> parts) {
    List<Term> terms = new ArrayList<>(List.of(storedWithin(keys).times(-1)));
    for (int part = 0; part < parts.size(); part++) {
      terms.add(matching.rowsOf(table("part" + part)));
    }
    Query difference = Query.net(node.types(), terms);
    for (int part = 0; part < parts.size(); part++) {
      difference = new Query.With(table("part" + part), parts.get(part), difference);
    }
    Table change = Table.change(node.name());
    return List.of(
        new Step.Compute(change, difference),
        new Step.Apply(Table.rows(node.name()), change, node.types(), matching.between(0, 1)));
  }

  /** Equates a term's keys with those of the atom that it will join next. */
  private List<Expr> matches(Term term) {
    return matching.on(columns).between(keysIn(term), term.atoms().size());
  }

  private List<Expr> keysIn(Term term) {
    return columns.stream().map(term.head()::get).toList();
  }
}
