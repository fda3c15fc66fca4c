package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * {@code INTERSECT} and {@code EXCEPT}, as a semi join and an anti join of sets. Under {@code ALL}
 * a bag becomes a set by numbering each row's copies: the n-th copy survives an intersection if the
 * other side has an n-th copy too.
 */
public final class SetOperations {
  private SetOperations() {}

  public static Rows intersect(Rows left, Rows right, boolean all, Context context) {
    return combine(left, right, all, true, context);
  }

  public static Rows except(Rows left, Rows right, boolean all, Context context) {
    return combine(left, right, all, false, context);
  }

  private static Rows combine(Rows left, Rows right, boolean all, boolean keep, Context context) {
    Rows first = all ? numbered(left, context) : context.distinct(left);
    Rows other = all ? numbered(right, context) : context.distinct(right);
    List<Field> mine = first.variables();
    List<Field> theirs = context.variables().freshFor(mine);
    List<Expr> same = new ArrayList<>();
    for (int i = 0; i < mine.size(); i++) {
      same.add(Expr.test(Function.SAME, theirs.get(i), mine.get(i)));
    }
    Existence match =
        Existence.of(other.select(theirs, other.variables()).where(same), context.inside(first));
    return first.times(keep ? match.present() : match.absent()).select(left.variables());
  }

  private static Rows numbered(Rows rows, Context context) {
    List<Type> types = rows.variables().stream().map(Field::type).toList();
    WindowCall copy = WindowCall.of("row_number", List.of(), 1, List.of(), Frame.DEFAULT, types);
    return new Groups(rows, context)
        .window(
            IntStream.range(0, types.size()).boxed().toList(),
            Map.of(context.fresh(Type.INT), copy));
  }
}
