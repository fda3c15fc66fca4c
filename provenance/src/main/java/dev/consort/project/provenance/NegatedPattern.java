package dev.consort.project.provenance;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Relation;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Atom.Absent} as users would write it.
 *
 * @param relation absent where the test is more than a pattern, as a subquery's can be
 * @param arguments by the relation's stored columns, over the term's other atoms
 * @param names the relations that are searched
 */
record NegatedPattern(
    @Nullable Relation relation, SortedMap<Integer, Expr> arguments, String names) {
  static NegatedPattern of(Atom.Absent absent, int atom, Roles roles) {
    String node = absent.table().node();
    SortedMap<Integer, Expr> arguments = new TreeMap<>();
    boolean isPattern = fixes(absent.match(), atom, arguments);
    if (!roles.holdsRows(node)) {
      List<Term> input = roles.node(node).input();
      if (roles.node(node) instanceof Node.Distinct
          && input.size() == 1
          && input.get(0).atoms().size() == 1
          && input.get(0).atoms().get(0) instanceof Atom.Scan scan
          && roles.holdsRows(scan.table().node())) {
        SortedMap<Integer, Expr> projected = arguments;
        arguments = new TreeMap<>();
        isPattern &= fixes(input.get(0).conditions(), 0, arguments);
        for (Map.Entry<Integer, Expr> each : projected.entrySet()) {
          if (plain(input.get(0).head().get(each.getKey())) instanceof Expr.Field column) {
            arguments.put(column.column(), each.getValue());
          } else {
            isPattern = false;
          }
        }
        node = scan.table().node();
      } else {
        isPattern = false;
      }
    }
    String names = roles.namesBehind(node).collect(Collectors.joining(", "));
    return isPattern
        ? new NegatedPattern(roles.relation(node), arguments, names)
        : new NegatedPattern(null, new TreeMap<>(), names);
  }

  /** With the values of its arguments. One that is left out is a wildcard. */
  String text(Map<Integer, @Nullable Object> values) {
    return relation == null ? "matching row of " + names : new Pattern(relation, values).toString();
  }

  /** Notes each column of an atom that is equated with something, and says whether that was all. */
  private static boolean fixes(List<Expr> conditions, int atom, Map<Integer, Expr> arguments) {
    boolean all = true;
    for (Expr condition : conditions) {
      all &=
          condition instanceof Expr.Call call && (isPresence(call) || fixes(call, atom, arguments));
    }
    return all;
  }

  private static boolean fixes(Expr.Call call, int atom, Map<Integer, Expr> arguments) {
    if (call.function() != Function.EQUAL && call.function() != Function.SAME) {
      return false;
    }
    for (int side = 0; side < 2; side++) {
      Expr other = call.arguments().get(1 - side);
      if (plain(call.arguments().get(side)) instanceof Expr.Field field
          && field.atom() == atom
          && other.fields().noneMatch(each -> each.atom() == atom)) {
        arguments.put(field.column(), other);
        return true;
      }
    }
    return false;
  }

  private static boolean isPresence(Expr expression) {
    return expression instanceof Expr.Call call
        && (call.function() == Function.IS_NOT_NULL
            || (call.function() == Function.OR
                && call.arguments().stream().allMatch(NegatedPattern::isPresence)));
  }

  /** Without the cast that lets numbers of two types compare. */
  private static Expr plain(Expr expression) {
    return expression instanceof Expr.Call call
            && call.function() == Function.CAST
            && call.type().isNumber()
            && call.arguments().get(0).type().isNumber()
        ? call.arguments().get(0)
        : expression;
  }
}
