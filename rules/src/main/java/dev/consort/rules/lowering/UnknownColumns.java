package dev.consort.rules.lowering;

import dev.consort.algebra.Expr;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Rule;
import dev.consort.rules.checking.WrittenCell;
import dev.consort.rules.checking.WrittenRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the columns that an unknown can reach. A variable carries one only if every column that it
 * joins can hold one.
 */
final class UnknownColumns {
  private record Copy(List<ColumnPosition> from, List<ColumnPosition> to) {}

  private final Set<ColumnPosition> reached = new HashSet<>();

  UnknownColumns(List<Rule> rules, List<WrittenRow> facts, Set<String> equalities) {
    Deque<ColumnPosition> pending = new ArrayDeque<>();
    // All equalities' pairs are stored alike.
    for (String pairs : equalities) {
      pending.addAll(List.of(new ColumnPosition(pairs, 0), new ColumnPosition(pairs, 1)));
    }
    for (WrittenRow fact : facts) {
      for (int column = 0; column < fact.cells().size(); column++) {
        if (fact.cells().get(column) instanceof WrittenCell.Unknown) {
          pending.add(ColumnPosition.of(fact.relation(), column));
        }
      }
    }
    Map<ColumnPosition, List<Copy>> copiesFrom = new HashMap<>();
    for (Rule rule : rules) {
      Map<Expr.Field, List<ColumnPosition>> inBody = ColumnPosition.inBody(rule);
      ColumnPosition.inHeads(rule)
          .forEach(
              (variable, to) -> {
                if (rule.existentials().contains(variable)) {
                  pending.addAll(to);
                }
                Copy copy = new Copy(inBody.getOrDefault(variable, List.of()), to);
                for (ColumnPosition from : copy.from()) {
                  copiesFrom.computeIfAbsent(from, key -> new ArrayList<>()).add(copy);
                }
              });
    }
    while (!pending.isEmpty()) {
      ColumnPosition position = pending.remove();
      if (reached.add(position)) {
        copiesFrom.getOrDefault(position, List.of()).stream()
            .filter(copy -> reachAll(copy.from()))
            .forEach(copy -> pending.addAll(copy.to()));
      }
    }
  }

  boolean reachAll(List<ColumnPosition> positions) {
    return reached.containsAll(positions);
  }

  /** The relation with its hidden columns. */
  Relation stored(Relation relation) {
    List<Integer> unknowns =
        IntStream.range(0, relation.columns().size())
            .filter(column -> reached.contains(ColumnPosition.of(relation, column)))
            .boxed()
            .toList();
    return new Relation(
        relation.name(), relation.kind(), relation.columns(), unknowns, relation.place());
  }
}
