package dev.consort.broker.plan;

import dev.consort.broker.index.Condition;
import dev.consort.broker.index.Probe;
import dev.consort.broker.paths.PathState;
import dev.consort.broker.syntax.QueryExpr;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Comparison;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values of a path's nodes, perhaps through one function. Comparing them with a constant is a
 * condition that the index can answer.
 *
 * @param needs what a message must hold for there to be such a node
 */
record Operand(PathState path, ItemShape shape, Needs needs, @Nullable Builtin function) {
  private static final Set<Builtin> TO_TEXT =
      EnumSet.of(
          Builtin.STRING,
          Builtin.LOWER_CASE,
          Builtin.UPPER_CASE,
          Builtin.NORMALIZE_SPACE,
          Builtin.FOLD_CASE);
  private static final Set<Builtin> TO_NUMBER =
      EnumSet.of(Builtin.NUMBER, Builtin.TO_DOUBLE, Builtin.TO_DECIMAL, Builtin.TO_INTEGER);

  static @Nullable Operand of(ItemShape shape, Needs needs) {
    return shape.path() == null ? null : new Operand(shape.path(), shape, needs, null);
  }

  @Nullable Operand through(Builtin outer) {
    if (outer == Builtin.DATA) {
      return this;
    }
    boolean plain = function == null || function == Builtin.STRING;
    return plain && (TO_TEXT.contains(outer) || TO_NUMBER.contains(outer) || outer.readsMoment())
        ? new Operand(path, shape, needs, outer)
        : null;
  }

  /** What is needed for {@code this comparison constants}, with a list of constants or just one. */
  Needs compared(Comparison comparison, boolean general, QueryExpr constants) {
    List<QueryExpr> members =
        constants instanceof QueryExpr.Sequence ? constants.children() : List.of(constants);
    List<Requirement> alternatives = new ArrayList<>();
    for (QueryExpr member : members) {
      if (!(member instanceof QueryExpr.Constant constant)
          || !isIndexed(comparison, general, constant)) {
        return Needs.NOTHING;
      }
      Condition.Relation relation =
          switch (comparison) {
            case GREATER, AT_LEAST -> Condition.Relation.AT_LEAST;
            case LESS, AT_MOST -> Condition.Relation.AT_MOST;
            default -> Condition.Relation.EQUAL;
          };
      boolean takesOne = !general || function != null;
      Probe probe =
          switch (constant.kind()) {
            case DATE, DATE_TIME -> probe(Probe.Reading.MOMENT, reader(constant), takesOne);
            case NUMBER -> probe(Probe.Reading.NUMBER, null, takesOne);
            case TEXT, OTHER -> probe(Probe.Reading.TEXT, function, takesOne);
          };
      alternatives.add(
          new Requirement(
              probe,
              relation,
              constant.index(),
              shape.origin(),
              holder(),
              comparison.spelling(general)));
    }
    return needs.and(Needs.anyOf(List.copyOf(alternatives)));
  }

  /** What is needed for this to contain, start with or end with any of some arguments. */
  Needs containing(List<QueryExpr> arguments) {
    Probe probe = probe(Probe.Reading.SUBSTRINGS, function, true);
    List<Requirement> alternatives = new ArrayList<>();
    for (QueryExpr argument : arguments) {
      if (!(argument instanceof QueryExpr.Constant constant)
          || constant.kind() != QueryExpr.Constant.Kind.TEXT
          || !isText()) {
        return Needs.NOTHING;
      }
      alternatives.add(
          new Requirement(
              probe,
              Condition.Relation.EQUAL,
              constant.index(),
              shape.origin(),
              holder(),
              "contains"));
    }
    return needs.and(Needs.anyOf(List.copyOf(alternatives)));
  }

  private boolean isIndexed(Comparison comparison, boolean general, QueryExpr.Constant constant) {
    // Without a node, a string function gives "", which is less than any constant.
    boolean holdsWithoutNode = comparison == Comparison.LESS || comparison == Comparison.AT_MOST;
    return comparison != Comparison.NOT_EQUAL
        && switch (constant.kind()) {
          case TEXT -> function == null || (isText() && !holdsWithoutNode);
          case NUMBER -> function == null ? general : TO_NUMBER.contains(function);
          case DATE, DATE_TIME -> function == null ? general : function == reader(constant);
          case OTHER -> false;
        };
  }

  /** The function that turns a node's value into a moment of the constant's type. */
  private Builtin reader(QueryExpr.Constant constant) {
    if (constant.kind() == QueryExpr.Constant.Kind.DATE) {
      return Builtin.TO_DATE;
    }
    return function == Builtin.PARSE_IETF_DATE ? function : Builtin.TO_DATE_TIME;
  }

  private @Nullable PathState holder() {
    return shape.single() ? path : shape.allUnder();
  }

  private boolean isText() {
    return function == null || TO_TEXT.contains(function);
  }

  private Probe probe(Probe.Reading reading, @Nullable Builtin rewrite, boolean takesOne) {
    return new Probe(
        path,
        reading,
        rewrite == Builtin.STRING ? null : rewrite,
        takesOne ? shape.allUnder() : null);
  }
}
