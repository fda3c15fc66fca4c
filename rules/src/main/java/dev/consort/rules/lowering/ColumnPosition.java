package dev.consort.rules.lowering;

import dev.consort.algebra.Expr;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One column of one relation. */
record ColumnPosition(String node, int column) {
  static ColumnPosition of(Relation relation, int column) {
    return new ColumnPosition(relation.node(), column);
  }

  /** Per variable that is a plain copy of columns, those columns. */
  static Map<Expr.Field, List<ColumnPosition>> inBody(Rule rule) {
    Map<Expr.Field, List<ColumnPosition>> positions = new LinkedHashMap<>();
    rule.premises(Rule.Match.class)
        .filter(match -> !match.negated())
        .forEach(
            match ->
                match
                    .arguments()
                    .forEach((column, value) -> add(positions, value, match.relation(), column)));
    for (Rule.Assignment assignment : rule.premises(Rule.Assignment.class).toList()) {
      if (assignment.value() instanceof Expr.Field copied && positions.containsKey(copied)) {
        positions.put(assignment.variable(), positions.get(copied));
      }
    }
    return positions;
  }

  /** Per variable that goes into columns as it is, those columns. */
  static Map<Expr.Field, List<ColumnPosition>> inHeads(Rule rule) {
    Map<Expr.Field, List<ColumnPosition>> positions = new LinkedHashMap<>();
    for (Rule.Head head : rule.heads()) {
      for (int column = 0; column < head.values().size(); column++) {
        add(positions, head.values().get(column), head.relation(), column);
      }
    }
    return positions;
  }

  private static void add(
      Map<Expr.Field, List<ColumnPosition>> positions, Expr value, Relation relation, int column) {
    if (value instanceof Expr.Field variable) {
      positions.computeIfAbsent(variable, key -> new ArrayList<>()).add(of(relation, column));
    }
  }
}
