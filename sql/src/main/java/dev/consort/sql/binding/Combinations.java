package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.SetOperations;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;

/** Binds set operations and {@code VALUES}, whose parts must agree on their columns. */
final class Combinations {
  private Combinations() {}

  static Output setOperation(SqlCall call, Environment environment) {
    Context context = environment.context();
    if (call.getKind() == SqlKind.UNION) {
      Output union = unionAll(call, !isAll(call), environment);
      return isAll(call) ? union : union.distinct(context);
    }
    Output left = Queries.bind(call.operand(0), environment);
    List<Rows> sides =
        aligned(List.of(left, Queries.bind(call.operand(1), environment)), call, environment);
    return Queries.named(
        call.getKind() == SqlKind.INTERSECT
            ? SetOperations.intersect(sides.get(0), sides.get(1), isAll(call), context)
            : SetOperations.except(sides.get(0), sides.get(1), isAll(call), context),
        left);
  }

  /** Where duplicates are about to be removed anyway, a union below need not store its own set. */
  private static Output unionAll(SqlCall union, boolean becomesSet, Environment environment) {
    List<Output> sides = new ArrayList<>();
    for (SqlNode side : union.getOperandList()) {
      sides.add(
          becomesSet && side.getKind() == SqlKind.UNION
              ? unionAll((SqlCall) side, true, environment)
              : Queries.bind(side, environment));
    }
    return Queries.named(Rows.sum(aligned(sides, union, environment)), sides.get(0));
  }

  private static boolean isAll(SqlCall operation) {
    return ((SqlSetOperator) operation.getOperator()).isAll();
  }

  static Output values(SqlCall values, Environment environment) {
    List<Output> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      Expressions expressions = new Expressions("VALUES", environment);
      List<Named> columns = new ArrayList<>();
      for (SqlNode cell : ((SqlCall) row).getOperandList()) {
        columns.add(new Named("column" + (columns.size() + 1), expressions.bind(cell)));
      }
      rows.add(new Output(expressions.attachedTo(Rows.UNIT), columns, List.of()));
    }
    return Queries.named(Rows.sum(aligned(rows, values, environment)), rows.get(0));
  }

  /** The rows of each output under the same variables, which have the types that all fit. */
  private static List<Rows> aligned(List<Output> outputs, SqlNode place, Environment environment) {
    int width = outputs.get(0).columns().size();
    for (Output output : outputs) {
      if (output.columns().size() != width) {
        String message =
            "the parts of this %s have %d and %d columns"
                .formatted(place.getKind(), width, output.columns().size());
        throw environment.problem(Category.ARITY, message, place).exception();
      }
    }
    List<Field> variables = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      int column = i;
      List<Expr> values = outputs.stream().map(it -> it.columns().get(column).value()).toList();
      Type type = environment.at(place, () -> Functions.commonType(Casts.adapted(values)));
      variables.add(environment.context().fresh(type));
    }
    return environment.at(
        place, () -> outputs.stream().map(output -> converted(output, variables)).toList());
  }

  private static Rows converted(Output output, List<Field> variables) {
    List<Expr> values =
        IntStream.range(0, variables.size())
            .mapToObj(i -> Functions.cast(output.columns().get(i).value(), variables.get(i).type()))
            .toList();
    return output.rows().select(variables, values);
  }
}
