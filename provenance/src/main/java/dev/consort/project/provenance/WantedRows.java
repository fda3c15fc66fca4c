package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some rows of one node, whose bindings are asked of the database together. */
record WantedRows(List<Vertex> wanted) {
  private static final Table WANTED = new Table("#why", "wanted");

  /** One row needs no table: its values go into the query. */
  void stage(Node node, Transaction transaction) {
    if (wanted.size() > 1) {
      List<Type> types =
          Stream.concat(
                  Expr.fields(0, node.types()).stream().map(field -> field.type()),
                  Stream.of(Type.INT))
              .toList();
      transaction.run(List.of(new Step.Drop(WANTED)));
      transaction.load(
          WANTED,
          types,
          sink -> {
            for (int index = 0; index < wanted.size(); index++) {
              @Nullable Object[] row = Arrays.copyOf(wanted.get(index).row.toArray(), types.size());
              row[types.size() - 1] = (long) index;
              sink.accept(row);
            }
          });
    }
  }

  /** The branch's bindings that give a wanted row, with that row's position as their head. */
  Term bindingsOf(ProofTerm branch) {
    int atom = branch.term().atoms().size();
    List<@Nullable Object> first = wanted.get(0).row;
    List<Expr> conditions = new ArrayList<>();
    branch
        .decided()
        .forEach(
            (column, decided) -> {
              Expr value = decided;
              if (wanted.stream()
                  .allMatch(vertex -> Objects.equals(vertex.row.get(column), first.get(column)))) {
                conditions.add(Pattern.is(value, first.get(column)));
              } else {
                boolean hasNull =
                    wanted.stream().anyMatch(vertex -> vertex.row.get(column) == null);
                conditions.add(
                    Expr.test(
                        hasNull ? Function.SAME : Function.EQUAL,
                        value,
                        new Expr.Field(atom, column, value.type())));
              }
            });
    Term term = branch.term().where(conditions);
    return wanted.size() == 1
        ? term.withHead(List.of(Expr.of(0)))
        : term.joining(Atom.scan(WANTED))
            .withHead(List.of(new Expr.Field(atom, first.size(), Type.INT)));
  }
}
