package dev.consort.sql.rows;

import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.values.RaisedFailures;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A subquery in an expression: exactly one row beside each outer row, and its value there. A test
 * has a branch for each of true, false and null, so a {@code WHERE} keeps only the one it wants.
 */
public record Subquery(Rows rows, Expr value) {
  /** What rows call the clock, until their view or query is given one. */
  public static final String CLOCK = "#clock";

  private static final Expr UNKNOWN = Expr.nullOf(Type.BOOL);

  /** The time in UTC. */
  public static Subquery clock(Context context) {
    Field time = context.fresh(Type.TIMESTAMP);
    return new Subquery(Rows.scan(CLOCK, List.of(time)).asExactlyOne(), time);
  }

  public static Subquery exists(Rows rows, Context context) {
    Existence existence = Existence.of(rows, context).raisingFailures();
    return test(existence.present(), existence.absent(), List.of(), context);
  }

  /** The one value of rows that have one column: null for no row, and an error for several. */
  public static Subquery scalar(Rows rows, Context context) {
    Field column = rows.variables().get(0);
    if (rows.isExactlyOne()) {
      // A text such as `(SELECT current_setting('TimeZone'))` can then go where a constant must.
      Expr first = rows.branches().isEmpty() ? column : rows.branches().get(0).resolve(column);
      return new Subquery(
          rows, rows.branches().size() == 1 && Literals.isQuoted(first) ? first : column);
    }
    if (Existence.isAtMostOne(rows, context)) {
      return new Subquery(Existence.orNulls(rows, context).asExactlyOne(), column);
    }
    if (!column.type().hasExtremes()) {
      Rows texts =
          rows.select(List.of(context.fresh(Type.TEXT)), List.of(Functions.storedText(column)));
      Subquery text = scalar(texts, context);
      return new Subquery(
          text.rows,
          context
              .declared()
              .marked(
                  Functions.restored(text.value, column.type()), context.declared().of(column)));
    }
    Rows summary = summarise(rows, context, "count(*)", "min");
    context.declared().declare(summary.variables().get(1), context.declared().of(column));
    List<Field> results = summary.variables();
    Expr failure = Functions.fail(RaisedFailures.SEVERAL_ROWS, column.type());
    return new Subquery(
        summary, call("case", call(">", results.get(0), Expr.of(1)), failure, results.get(1)));
  }

  /** {@code left IN rows}, which is null where no row is equal but one might be. */
  public static Subquery in(List<Expr> left, Rows rows, Context context) {
    List<Expr> equalities = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      equalities.add(call("=", rows.variables().get(i), left.get(i)));
    }
    Expr equal = ThreeValuedLogic.all(equalities);
    Rows set = Existence.isAtMostOne(rows.where(equal), context) ? rows : context.distinct(rows);
    if (left.size() > 1) {
      return anyWhere(equal, set, context);
    }
    Existence match = Existence.of(set.where(equal), context).raisingFailures();
    Existence nullInside =
        Existence.of(set.where(ThreeValuedLogic.isNull(rows.variables().get(0))), context);
    Existence nullOutside = Existence.of(set.where(ThreeValuedLogic.isNull(left.get(0))), context);
    return test(
        match.present(),
        match.absent().times(nullInside.absent()).times(nullOutside.absent()),
        List.of(
            match.absent().times(nullInside.present()),
            nullInside.absent().times(nullOutside.present())),
        context);
  }

  /** True if some row meets the condition, or else null if it is null for some row. */
  public static Subquery anyWhere(Expr condition, Rows rows, Context context) {
    Existence match = Existence.of(rows.where(condition), context).raisingFailures();
    Existence doubt = Existence.of(rows.where(ThreeValuedLogic.isNull(condition)), context);
    List<Rows> unknown = List.of(match.absent().times(doubt.present()));
    return test(match.present(), match.absent().times(doubt.absent()), unknown, context);
  }

  /** {@code left OPERATOR ANY rows} for any comparison but equality, which the extremes decide. */
  public static Subquery any(String operator, Expr left, Rows rows, Context context) {
    if (!rows.variables().get(0).type().hasExtremes()) {
      return anyWhere(call(operator, left, rows.variables().get(0)), rows, context);
    } else if (!operator.equals("<>")) {
      context.declared().requireOrder(List.of(left, rows.variables().get(0)));
    }
    List<String> functions = new ArrayList<>(List.of("count(*)", "count"));
    functions.addAll(
        operator.equals("<>")
            ? List.of("min", "max")
            : List.of(operator.startsWith("<") ? "max" : "min"));
    Rows summary = summarise(rows, context, functions.toArray(String[]::new));
    List<Field> results = summary.variables();
    Expr holds =
        ThreeValuedLogic.any(
            results.stream().skip(2).map(extreme -> call(operator, left, extreme)).toList());
    Expr doubt = call("and", call("<", results.get(1), results.get(0)), UNKNOWN);
    return new Subquery(
        summary, call("and", call(">", results.get(0), Expr.of(0)), call("or", holds, doubt)));
  }

  /** The same value where the guard holds, with no condition evaluated elsewhere. */
  public Subquery onlyWhere(Expr guard) {
    if (!rows.hasFailingCondition()) {
      return this;
    }
    Rows skipped = Rows.UNIT.where(ThreeValuedLogic.unless(guard)).withNulls(rows.variables());
    return new Subquery(Rows.sum(List.of(rows.where(guard), skipped)).asExactlyOne(), value);
  }

  private static Subquery test(Rows yes, Rows no, List<Rows> unknown, Context context) {
    Field result = context.fresh(Type.BOOL);
    List<Rows> cases = new ArrayList<>();
    cases.add(yes.with(result, ThreeValuedLogic.TRUE));
    cases.add(no.with(result, ThreeValuedLogic.FALSE));
    unknown.forEach(rows -> cases.add(rows.with(result, UNKNOWN)));
    return new Subquery(Rows.sum(cases).asExactlyOne(), result);
  }

  private static Rows summarise(Rows rows, Context context, String... functions) {
    List<Type> types = List.of(rows.variables().get(0).type());
    Map<String, String> overFlags = Map.of("min", "bool_and", "max", "bool_or");
    Map<Field, AggregateCall> calls = new LinkedHashMap<>();
    for (String function : functions) {
      String name =
          types.contains(Type.BOOL) ? overFlags.getOrDefault(function, function) : function;
      AggregateCall call =
          name.equals("count(*)")
              ? AggregateCall.of("count", List.of(), types)
              : AggregateCall.of(name, List.of(0), types);
      calls.put(context.fresh(call.type()), call);
    }
    return new Groups(rows, context).aggregate(List.of(List.of()), calls);
  }
}
