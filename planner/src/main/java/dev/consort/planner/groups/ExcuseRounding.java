package dev.consort.planner.groups;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Lets a rebuilt node be compared with the stored one although floats were summed in another order.
 * A fresh result that is within rounding of its stored twin is replaced by it, so that all that is
 * computed from it agrees too. Twins are equal in the other columns, and equally placed among such
 * rows.
 */
public final class ExcuseRounding {
  /** Relative, and absolute below 1, where a sum that cancels leaves only its rounding. */
  private static final Expr TOLERANCE = new Expr.Literal(1e-9, Type.FLOAT);

  private ExcuseRounding() {}

  /** Steps that leave only the node's own columns in its fresh table. */
  public static List<Step> in(Node node) {
    List<Type> types = node.types();
    List<Integer> summed = columns(node, true);
    if (summed.isEmpty()) {
      return List.of();
    }
    List<Integer> others = columns(node, false);
    List<Expr> twins = new ArrayList<>();
    others.forEach(column -> twins.add(same(column, types.get(column))));
    twins.add(same(types.size(), Type.INT));
    List<Expr> head = new ArrayList<>(Expr.fields(0, types));
    summed.forEach(column -> head.set(column, storedIfClose(column)));

    Table fresh = new Table(node.name(), "built");
    Table stored = new Table(node.name(), "kept");
    Term paired = Term.of(List.of(Atom.scan(fresh), Atom.scan(stored)), twins, head);
    Term alone = Term.copying(Atom.scan(fresh), types).joining(Atom.absent(stored, twins));
    Query rows = Query.copies(types, List.of(paired, alone));
    rows = new Query.With(fresh, numbered(Table.fresh(node.name()), types, others, summed), rows);
    rows = new Query.With(stored, numbered(Table.rows(node.name()), types, others, summed), rows);
    return List.of(new Step.Compute(Table.fresh(node.name()), rows));
  }

  private static List<Integer> columns(Node node, boolean summed) {
    return IntStream.range(0, node.types().size())
        .filter(column -> isSummed(node, column) == summed)
        .boxed()
        .toList();
  }

  private static boolean isSummed(Node node, int column) {
    if (node instanceof Node.Aggregate aggregate) {
      int call = column - aggregate.grouping().keys().size();
      return call >= 0 && isSummed(aggregate.calls().get(call));
    }
    return node instanceof Node.Window window
        && column >= window.inputTypes().size()
        && window.calls().get(column - window.inputTypes().size())
            instanceof WindowCall.Aggregated aggregated
        && isSummed(aggregated.call());
  }

  private static boolean isSummed(AggregateCall call) {
    return switch (call.function()) {
      case MIN, MAX, PERCENTILE_CONT, PERCENTILE_DISC -> false;
      default -> call.type().equals(Type.FLOAT);
    };
  }

  private static Query numbered(
      Table table, List<Type> types, List<Integer> others, List<Integer> summed) {
    List<SortKey> order = summed.stream().map(SortKey::ascending).toList();
    WindowCall number = WindowCall.of("row_number", List.of(), 1, order, Frame.DEFAULT, types);
    return new GroupedQuery.Windowed(Query.rowsOf(table, types), others, List.of(number));
  }

  private static Expr same(int column, Type type) {
    return Expr.test(
        Function.SAME, new Expr.Field(0, column, type), new Expr.Field(1, column, type));
  }

  private static Expr storedIfClose(int column) {
    Expr fresh = new Expr.Field(0, column, Type.FLOAT);
    Expr stored = new Expr.Field(1, column, Type.FLOAT);
    Expr size =
        call(Function.GREATEST, call(Function.ABS, fresh), new Expr.Literal(1.0, Type.FLOAT));
    Expr gap = call(Function.ABS, call(Function.SUBTRACT, fresh, stored));
    Expr close = Expr.test(Function.LESS, call(Function.DIVIDE, gap, size), TOLERANCE);
    return call(Function.CASE, close.attempted(), stored, fresh);
  }

  private static Expr call(Function function, Expr... arguments) {
    return new Expr.Call(function, List.of(arguments), Type.FLOAT);
  }
}
