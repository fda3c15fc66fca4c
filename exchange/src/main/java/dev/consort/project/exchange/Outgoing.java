package dev.consort.project.exchange;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Column;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Network;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.planner.DeferFailures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A shared source's rows, or a relation's shared as rows, beside the copy that was last published.
 */
record Outgoing(Relation relation, Term rows) {
  /**
   * A curated source gives the rows that its decisions let through. Its accepts leave as
   * statements.
   */
  static List<Outgoing> of(Program program) {
    List<Outgoing> all = new ArrayList<>();
    Map<String, Node> nodes = program.nodes();
    for (Network.Share share : program.governance().network().shares()) {
      Relation relation = program.relation(share.relation()).orElseThrow();
      Term present = Term.copying(Atom.scan(relation.node()), Column.types(relation.columns()));
      String given = program.sourceNode(relation);
      if (!share.asRows() && !given.equals(relation.node())) {
        List<Term> terms = Objects.requireNonNull(nodes.get(relation.node())).input();
        all.add(
            new Outgoing(
                relation,
                terms.stream()
                    .filter(term -> term.atoms().contains(Atom.scan(given)))
                    .findFirst()
                    .orElse(present.where(Expr.of(false)))));
      } else if (share.asRows() || relation.kind() == Relation.Kind.SOURCE) {
        all.add(new Outgoing(relation, present));
      }
    }
    return all;
  }

  static String copyOf(String source) {
    return source + "#published";
  }

  String name() {
    return relation.node();
  }

  /** Computes what is to leave: the change since the last copy, or else every row. */
  Table compute(Transaction transaction, boolean asChange) {
    Table target = new Table(copyOf(name()), asChange ? "changed" : "whole");
    List<Term> terms =
        asChange
            ? List.of(rows, Term.copying(Atom.scan(copyOf(name())), rows.types()).times(-1))
            : List.of(rows);
    transaction.run(List.of(new Step.Compute(target, DeferFailures.net(rows.types(), terms))));
    return target;
  }

  /** Streams a computed table in order, each row ending in its weight. */
  void read(Transaction transaction, Table table, Consumer<@Nullable Object[]> sink) {
    transaction.read(new Query.Sorted(Query.talliedRowsOf(table, rows.types())), sink);
  }

  void keepCopy(Transaction transaction) {
    String copy = copyOf(name());
    transaction.run(
        List.of(
            new Step.Compute(
                Table.fresh(copy),
                DeferFailures.in(List.of(rows), terms -> Query.copies(rows.types(), terms))),
            new Step.Replace(Table.rows(copy), Table.fresh(copy))));
  }
}
