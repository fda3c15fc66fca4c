package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.ArrayFunctions;
import dev.consort.algebra.functions.Functions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows of {@code unnest}: the elements of some arrays side by side, then their position. */
public final class ArrayRows {
  private ArrayRows() {}

  public static Rows of(List<Expr> arrays, Context context) {
    Expr lines = ArrayFunctions.lines(arrays);
    // A split cannot fail. Where the arrays would, it gives one line, on which a condition does.
    Expr failed = Expr.of("0" + "\t\\0".repeat(arrays.size()));
    Expr evaluates = Expr.test(Function.EVALUATES, lines);
    Expr text =
        Functions.call(
            "coalesce",
            attempt(lines),
            Functions.call("case", Functions.call("is null", attempt(evaluates)), failed));
    Expr line = new Expr.Field(0, 0, Type.TEXT);
    Map<Expr.Field, Expr> values = new LinkedHashMap<>();
    for (Expr array : arrays) {
      Expr.Field element = context.fresh(array.type().element());
      context.declared().declare(element, context.declared().of(array));
      values.put(element, ArrayFunctions.field(line, values.size() + 1, element.type()));
    }
    values.put(context.fresh(Type.INT), ArrayFunctions.field(line, 0, Type.INT));
    Expr succeeds =
        Functions.call("case", Functions.call("=", line, failed), evaluates, Expr.of(true));
    return Rows.of(
        List.copyOf(values.keySet()),
        List.of(
            new OpenTerm(List.of(new Atom.Split(text, Expr.of("\n"))), List.of(succeeds), values)));
  }

  /** Even what cannot fail now may, once its variables have been replaced. */
  private static Expr attempt(Expr value) {
    return new Expr.Call(Function.ATTEMPT, List.of(value), value.type());
  }
}
