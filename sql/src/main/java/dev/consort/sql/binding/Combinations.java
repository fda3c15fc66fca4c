package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.SetOperations;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlQuery;
import dev.consort.sql.tree.SqlQuery.CombinedQuery;
import dev.consort.sql.tree.SqlQuery.SetOperator;
import dev.consort.sql.tree.SqlQuery.ValuesQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Binds set operations and {@code VALUES}, whose parts must agree on their columns. */
final class Combinations {
  private Combinations() {}

  static Output setOperation(CombinedQuery query, Environment environment) {
    Context context = environment.context();
    if (query.operator() == SetOperator.UNION) {
      Output union = unionAll(query, !query.all(), environment);
      return query.all() ? union : environment.at(query, () -> union.distinct(context));
    }
    Output left = Queries.bind(query.left(), environment);
    List<Rows> sides =
        aligned(List.of(left, Queries.bind(query.right(), environment)), query, environment);
    return Queries.named(
        environment.at(
            query,
            () ->
                query.operator() == SetOperator.INTERSECT
                    ? SetOperations.intersect(sides.get(0), sides.get(1), query.all(), context)
                    : SetOperations.except(sides.get(0), sides.get(1), query.all(), context)),
        left);
  }

  /** Where duplicates are about to be removed anyway, a union below need not store its own set. */
  private static Output unionAll(CombinedQuery union, boolean becomesSet, Environment environment) {
    List<Output> sides = new ArrayList<>();
    for (SqlQuery side : List.of(union.left(), union.right())) {
      sides.add(
          becomesSet && side instanceof CombinedQuery inner && inner.operator() == SetOperator.UNION
              ? unionAll(inner, true, environment)
              : Queries.bind(side, environment));
    }
    return Queries.named(Rows.sum(aligned(sides, union, environment)), sides.get(0));
  }

  static Output union(List<Output> sides, CombinedQuery query, Environment environment) {
    Output all = Queries.named(Rows.sum(aligned(sides, query, environment)), sides.get(0));
    return query.all() ? all : environment.at(query, () -> all.distinct(environment.context()));
  }

  static Output values(ValuesQuery values, Environment environment) {
    List<Output> rows = new ArrayList<>();
    for (List<SqlExpression> row : values.rows()) {
      Expressions expressions = new Expressions("VALUES", environment);
      List<Named> columns = new ArrayList<>();
      for (SqlExpression cell : row) {
        columns.add(new Named("column" + (columns.size() + 1), expressions.bind(cell)));
      }
      rows.add(new Output(expressions.attachedTo(Rows.UNIT), columns, List.of()));
    }
    return Queries.named(Rows.sum(aligned(rows, values, environment)), rows.get(0));
  }

  /** The rows of each output under the same variables, which have the types that all fit. */
  private static List<Rows> aligned(List<Output> outputs, SqlQuery place, Environment environment) {
    List<Field> variables =
        commonTypes(outputs, place, environment).stream()
            .map(environment.context()::fresh)
            .toList();
    DeclaredTypes declared = environment.declared();
    for (int i = 0; i < variables.size(); i++) {
      int column = i;
      declared.declare(
          variables.get(i),
          declared.common(outputs.stream().map(it -> it.columns().get(column).value()).toList()));
    }
    return environment.at(
        place, () -> outputs.stream().map(output -> converted(output, variables)).toList());
  }

  static List<Type> commonTypes(List<Output> outputs, SqlQuery place, Environment environment) {
    int width = outputs.get(0).columns().size();
    for (Output output : outputs) {
      if (output.columns().size() != width) {
        String message =
            "the parts of this %s have %d and %d columns"
                .formatted(
                    place instanceof CombinedQuery it ? it.operator() : "VALUES",
                    width,
                    output.columns().size());
        throw environment.problem(Category.ARITY, message, place).exception();
      }
    }
    List<Type> types = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      int column = i;
      List<Expr> values = outputs.stream().map(it -> it.columns().get(column).value()).toList();
      types.add(environment.at(place, () -> Functions.commonType(Casts.adapted(values))));
    }
    return types;
  }

  static Rows converted(Output output, List<Field> variables) {
    List<Expr> values =
        IntStream.range(0, variables.size())
            .mapToObj(i -> Functions.cast(output.columns().get(i).value(), variables.get(i).type()))
            .toList();
    return output.rows().select(variables, values);
  }
}
