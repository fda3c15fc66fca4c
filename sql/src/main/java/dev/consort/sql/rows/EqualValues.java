package dev.consort.sql.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Groups values that SQL counts as equal though they print differently, such as 1.0 and 1.00. The
 * one that stands for a group is the one with the least text, so it depends on the rows alone.
 */
public final class EqualValues {
  private final Inputs inputs;
  private final Context context;

  /** By the variable that will hold each group's own value, what it is one of. */
  private final Map<Expr.Field, Expr> shown = new LinkedHashMap<>();

  private final List<Expr> values = new ArrayList<>();

  public EqualValues(Inputs inputs, Context context) {
    this.inputs = inputs;
    this.context = context;
  }

  /** SQL's {@code DISTINCT}. */
  public static Rows distinct(Rows rows, Context context) {
    List<Expr.Field> variables = rows.variables();
    List<Expr> keys = variables.stream().map(Functions::key).toList();
    if (keys.equals(variables)) {
      return context.distinct(rows);
    }
    Inputs inputs = new Inputs(rows, context);
    List<Integer> positions = inputs.addAll(keys);
    var equal = new EqualValues(inputs, context);
    variables.stream().filter(it -> it.type().hasVariants()).forEach(it -> equal.show(it, it));
    Map<Expr.Field, AggregateCall> calls = equal.calls();
    return equal
        .shownIn(new Groups(inputs.of(rows), context).aggregate(List.of(positions), calls))
        .select(variables);
  }

  /** Gives a variable one of each group's values, of which the {@link Functions#key} is a key. */
  public void show(Expr.Field variable, Expr value) {
    shown.put(variable, value);
  }

  /** The aggregates that choose them. It adds to the inputs, so all keys must be there by now. */
  public Map<Expr.Field, AggregateCall> calls() {
    Map<Expr.Field, AggregateCall> calls = new LinkedHashMap<>();
    for (Expr value : shown.values()) {
      int text = inputs.add(Functions.storedText(value));
      Expr.Field least = context.fresh(Type.TEXT);
      calls.put(least, AggregateCall.of(AggregateFunction.MIN, List.of(text), inputs.types()));
      // A grouping set that leaves the key out has null there.
      Expr isKey = Functions.call("is not null", inputs.variable(inputs.add(Functions.key(value))));
      values.add(Functions.call("case", isKey, Functions.restored(least, value.type())));
    }
    return calls;
  }

  /** The groups, with those variables. */
  public Rows shownIn(Rows groups) {
    return shown.isEmpty() ? groups : groups.with(List.copyOf(shown.keySet()), values);
  }
}
