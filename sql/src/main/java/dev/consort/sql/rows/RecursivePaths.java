package dev.consort.sql.rows;

import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.sql.rewrites.DerivedFunctions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts the ways in which a recursion reaches each row, as {@code UNION ALL} asks. A fixpoint
 * holds only sets, so each way gets a row of its own, told apart by a hidden path.
 *
 * <pre>
 * edges = every (row, parent) that the step gives over the set of all rows, numbered per row
 * paths = (row, '') for a first row, and (row, path) for an edge from (parent, path)
 * </pre>
 *
 * A path grows only at a row that has several edges, by a mark for that row and the edge's number.
 * So in a tree every path is empty, and a path that already holds the mark has gone round a cycle.
 *
 * @param shown the columns of a row that users see
 */
record RecursivePaths(List<Field> row, List<Field> parent, List<Field> shown, Context context) {
  private static final Expr MARK_LENGTH = Expr.of(16);

  Rows of(Rows first, Rows next) {
    Field isFirst = context.fresh(Type.BOOL);
    Field number = context.fresh(Type.INT);
    Field count = context.fresh(Type.INT);
    Rows edges =
        numbered(
            Rows.sum(
                List.of(
                    first.with(parent, row).with(isFirst, ThreeValuedLogic.TRUE),
                    next.with(isFirst, ThreeValuedLogic.FALSE))),
            number,
            count);

    String node = context.store().reserve("paths");
    Field path = context.fresh(Type.TEXT);
    List<Field> stored = Stream.concat(row.stream(), Stream.of(path)).toList();
    List<Field> before = context.variables().freshFor(stored);
    Rows starts = edges.where(isFirst).with(path, extended(Expr.of(""), number, count));
    Rows steps =
        Rows.scan(node, before)
            .times(edges.where(ThreeValuedLogic.not(isFirst)).where(same(parent, before)))
            .with(path, extended(before.get(row.size()), number, count));
    context.store().addRecursive(node, Rows.sum(List.of(starts, steps)), stored);
    return Rows.scan(node, stored);
  }

  private Rows numbered(Rows edges, Field number, Field count) {
    List<Type> types = edges.variables().stream().map(Field::type).toList();
    List<SortKey> byParent =
        IntStream.range(row.size(), types.size()).mapToObj(SortKey::ascending).toList();
    AggregateCall all = AggregateCall.of("count", List.of(), types);
    Map<Field, WindowCall> calls = new LinkedHashMap<>();
    calls.put(number, WindowCall.of("row_number", List.of(), 1, byParent, Frame.DEFAULT, types));
    calls.put(count, WindowCall.of(all, List.of(), Frame.DEFAULT, types));
    return new Groups(edges, context)
        .window(IntStream.range(0, row.size()).boxed().toList(), calls);
  }

  private Expr extended(Expr path, Field number, Field count) {
    Expr mark = call("left", call("md5", text(row)), MARK_LENGTH);
    Expr longer = call("concat", path, mark, Expr.of(":"), number, Expr.of(" "));
    if (path instanceof Field) {
      Expr message =
          call(
              "concat",
              Expr.of("the recursion never ends: UNION ALL keeps coming back to the row ("),
              text(shown),
              Expr.of(")"));
      Expr failure = new Expr.Call(Function.FAIL, List.of(message), Type.TEXT);
      longer = call("case", call(">", call("strpos", path, mark), Expr.of(0)), failure, longer);
    }
    return call("case", call("=", count, Expr.of(1)), path, longer);
  }

  private static Expr text(List<Field> values) {
    List<Expr> pieces = new ArrayList<>();
    for (Field value : values) {
      pieces.add(Expr.of(", "));
      pieces.add(
          value.type().equals(Type.TEXT)
              ? DerivedFunctions.apply("quote_nullable", List.of(value))
              : call("coalesce", Functions.cast(value, Type.TEXT), Expr.of("NULL")));
    }
    return call("concat", pieces.subList(1, pieces.size()));
  }

  /** That each of the first variables is the one beside it in the other list, null or not. */
  static List<Expr> same(List<Field> first, List<Field> other) {
    return IntStream.range(0, first.size())
        .mapToObj(i -> Expr.test(Function.SAME, first.get(i), other.get(i)))
        .toList();
  }
}
