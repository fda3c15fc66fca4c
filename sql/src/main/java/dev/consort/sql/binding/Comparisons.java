package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.ArrayFunctions;
import dev.consort.algebra.functions.DerivedAggregates;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.sql.rows.ArrayRows;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Groups;
import dev.consort.sql.rows.Inputs;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.Subquery;
import dev.consort.sql.rows.ThreeValuedLogic;
import dev.consort.sql.tree.Located;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.BracketedQuery;
import dev.consort.sql.tree.SqlExpression.OperatorCall;
import dev.consort.sql.tree.SqlExpression.Quantified;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Binds the expressions that take subqueries and arrays. */
record Comparisons(Expressions expressions) {
  private static final Map<String, String> OPPOSITES =
      Map.of("=", "<>", "<>", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");

  Expr scalar(BracketedQuery query) {
    return expressions.subquery(
        query.query(), (rows, context) -> Subquery.scalar(wide(rows, 1, query), context));
  }

  /** {@code ARRAY(query)}, which is empty and not null where the query has no rows. */
  Expr array(BracketedQuery query) {
    return expressions.orderedSubquery(
        query.query(),
        (output, context) -> {
          Expr value = output.values().get(0);
          wide(output.exposed(context), 1, query);
          Inputs inputs = new Inputs(output.rows(), context);
          Map<Expr.Field, AggregateCall> calls = new LinkedHashMap<>();
          Expr.Field joined = context.fresh(Type.TEXT);
          Expr array =
              DerivedAggregates.collecting(
                  "array_agg",
                  List.of(context.declared().padded(value)),
                  false,
                  output.order().isEmpty()
                      ? DerivedAggregates.ElementOrder.ASCENDING
                      : DerivedAggregates.ElementOrder.AS_JOINED,
                  (text, separator) -> {
                    List<Integer> argument = List.of(inputs.add(text));
                    calls.put(
                        joined,
                        AggregateCall.of(AggregateFunction.STRING_AGG, argument, inputs.types())
                            .separatedBy(separator)
                            .orderedBy(Ordering.keys(output.order(), inputs)));
                    return joined;
                  });
          Rows summary =
              new Groups(inputs.of(output.rows()), context).aggregate(List.of(List.of()), calls);
          Expr whole = Functions.call("coalesce", array, ArrayFunctions.empty(array.type()));
          return new Subquery(
              summary, context.declared().marked(whole, context.declared().of(value)));
        });
  }

  /** A row compared with the one row of a subquery. */
  Expr rowWith(SqlExpression row, String operator, BracketedQuery query) {
    List<Expr> left = compared(row);
    return expressions.subquery(
        query.query(),
        (rows, context) -> {
          List<Expr> right = List.copyOf(wide(rows, left.size(), query).variables());
          Expr test = RowComparisons.compare(operator, left, right);
          return Subquery.scalar(
              rows.select(List.of(context.fresh(Type.BOOL)), List.of(test)), context);
        });
  }

  /** {@code a < ALL q} is {@code NOT (a >= ANY q)}. */
  Expr quantified(Quantified test) {
    if (!(test.many() instanceof BracketedQuery query)) {
      return ArrayElements.areWritten(test.many()) ? ofWrittenArray(test) : ofArray(test);
    } else if (!RowComparisons.COMPARISONS.contains(test.operator())) {
      throw expressions.environment().unsupported("`" + test.operator() + "` of a subquery", test);
    }
    String comparison =
        test.all() ? Objects.requireNonNull(OPPOSITES.get(test.operator())) : test.operator();
    List<Expr> left = compared(test.left());
    Expr any =
        expressions.subquery(
            query.query(),
            (rows, context) -> any(comparison, left, wide(rows, left.size(), test), context));
    return test.all() ? ThreeValuedLogic.not(any) : any;
  }

  private static Subquery any(String comparison, List<Expr> left, Rows rows, Context context) {
    if (comparison.equals("=")) {
      return Subquery.in(left, rows, context);
    } else if (left.size() == 1) {
      return Subquery.any(comparison, left.get(0), rows, context);
    }
    Expr test = RowComparisons.compare(comparison, left, List.copyOf(rows.variables()));
    return Subquery.anyWhere(test, rows, context);
  }

  private List<Expr> compared(SqlExpression row) {
    return RowComparisons.written(row).stream().map(expressions::compared).toList();
  }

  private Expr ofArray(Quantified test) {
    boolean seeksEqual = test.operator().equals(test.all() ? "<>" : "=");
    Expr left = seeksEqual ? expressions.part(test.left()) : expressions.compared(test.left());
    Expr array = seeksEqual ? expressions.part(test.many()) : expressions.compared(test.many());
    if (!array.type().isArray()) {
      throw expressions.environment().invalid("expected an array or a subquery", test.many());
    }
    Expr any;
    if (seeksEqual) {
      any = ArrayFunctions.isAmong(left, array);
    } else {
      Context context = expressions.innerContext();
      Rows elements = ArrayRows.of(List.of(array), context);
      Expr holds =
          Functions.coerce(
              new ScalarCalls(expressions)
                  .call(test.operator(), List.of(left, elements.variables().get(0))),
              Type.BOOL);
      Expr found =
          expressions.attach(
              Subquery.anyWhere(
                  test.all() ? ThreeValuedLogic.not(holds) : holds, elements, context));
      any = Functions.call("case", Functions.call("is not null", array), found);
    }
    return test.all() ? ThreeValuedLogic.not(any) : any;
  }

  /** An array whose elements are written out is a list of tests. */
  private Expr ofWrittenArray(Quantified test) {
    List<SqlExpression> elements = ArrayElements.of(test.many(), expressions.environment());
    if (!elements.isEmpty() && test.operator().equals(test.all() ? "<>" : "=")) {
      List<SqlExpression> operands =
          Stream.concat(Stream.of(test.left()), elements.stream()).toList();
      Expr found = expressions.part(new OperatorCall("in", operands, test.place()));
      return test.all() ? ThreeValuedLogic.not(found) : found;
    }
    Expr left = expressions.part(test.left());
    List<Expr> tests =
        elements.stream()
            .map(
                element ->
                    new ScalarCalls(expressions)
                        .call(test.operator(), List.of(left, expressions.part(element))))
            .map(result -> Functions.coerce(result, Type.BOOL))
            .toList();
    return test.all() ? ThreeValuedLogic.all(tests) : ThreeValuedLogic.any(tests);
  }

  private Rows wide(Rows rows, int columns, Located place) {
    int found = rows.variables().size();
    if (found != columns) {
      String message =
          "the subquery must give %d column%s, not %d"
              .formatted(columns, columns == 1 ? "" : "s", found);
      throw expressions.environment().problem(Category.ARITY, message, place).exception();
    }
    return rows;
  }
}
