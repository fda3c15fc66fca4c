package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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
    Rows first = all ? numbered(left, context) : EqualValues.distinct(left, context);
    Rows other = all ? numbered(right, context) : EqualValues.distinct(right, context);
    List<Field> mine = first.variables();
    List<Field> theirs = context.variables().freshFor(mine);
    List<Expr> same = new ArrayList<>();
    for (int i = 0; i < mine.size(); i++) {
      same.add(Expr.test(Function.SAME, Functions.key(theirs.get(i)), Functions.key(mine.get(i))));
    }
    Existence match =
        Existence.of(other.select(theirs, other.variables()).where(same), context.inside(first));
    return first.times(keep ? match.present() : match.absent()).select(left.variables());
  }

  private static Rows numbered(Rows rows, Context context) {
    Inputs inputs = new Inputs(rows, context);
    inputs.addAll(rows.variables());
    List<Integer> partition = inputs.addAll(rows.variables().stream().map(Functions::key).toList());
    WindowCall copy =
        WindowCall.of("row_number", List.of(), 1, List.of(), Frame.DEFAULT, inputs.types());
    Field number = context.fresh(Type.INT);
    return new Groups(inputs.of(rows), context)
        .window(partition, Map.of(number, copy))
        .select(Stream.concat(rows.variables().stream(), Stream.of(number)).toList());
  }
}
