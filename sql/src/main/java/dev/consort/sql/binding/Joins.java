package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Existence;
import dev.consort.sql.rows.Logic;
import dev.consort.sql.rows.Rows;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Binds one {@code JOIN}. */
final class Joins {
  private final SqlJoin join;
  private final JoinType type;
  private final Environment environment;
  private final From left;
  private final From right;

  private Joins(SqlJoin join, Scope earlier, Environment environment) {
    this.join = join;
    this.environment = environment;
    type = join.getJoinType();
    left = From.item(join.getLeft(), earlier, environment);
    boolean keepsRight = type == JoinType.RIGHT || type == JoinType.FULL;
    Scope lateral = keepsRight ? earlier : earlier.beside(left.scope(), environment);
    right = From.item(join.getRight(), lateral, environment.inside(left.rows()));
  }

  static From bind(SqlJoin join, Scope earlier, Environment environment) {
    return new Joins(join, earlier, environment).bind();
  }

  private From bind() {
    Scope both = left.scope().beside(right.scope(), environment);
    Expressions on =
        new Expressions(
            "ON",
            environment.seeing(both.within(environment.scope())).inside(left.rows()),
            right.rows());
    SqlNode condition = join.getCondition();
    boolean unconditional = type == JoinType.CROSS || join.isNatural();
    if (unconditional != (condition == null)) {
      String message =
          unconditional ? "this join takes no ON or USING" : "this join needs ON or USING";
      throw environment.problem(Category.SYNTAX, message, join.getJoinTypeNode()).exception();
    }
    if (condition != null && join.getConditionType() == JoinConditionType.ON) {
      return new From(rows(on, on.condition(condition)), both);
    }
    List<Named> merged = new ArrayList<>();
    List<Named> rest = new ArrayList<>(both.columns());
    List<Expr> equalities = new ArrayList<>();
    for (SqlNode node : condition == null ? sharedNames() : (SqlNodeList) condition) {
      Named first = column((SqlIdentifier) node, left, "left");
      Named second = column((SqlIdentifier) node, right, "right");
      if (!rest.removeAll(List.of(first, second))) {
        throw environment.invalid("USING names `" + node + "` twice", node);
      }
      equalities.add(
          environment.at(node, () -> Functions.call("=", first.value(), second.value())));
      merged.add(new Named(first.name(), merge(first.value(), second.value())));
    }
    merged.addAll(rest);
    return new From(rows(on, Logic.all(equalities)), Scope.of(both.ranges(), merged));
  }

  private List<SqlNode> sharedNames() {
    return left.scope().columns().stream()
        .map(Named::name)
        .filter(name -> join.isNatural() && right.scope().hasColumn(name))
        .<SqlNode>map(name -> new SqlIdentifier(name, join.getJoinTypeNode().getParserPosition()))
        .toList();
  }

  private Named column(SqlIdentifier name, From side, String which) {
    String message = "the " + which + " side of this join has no column `" + name + "`";
    return side.scope()
        .find(name, environment)
        .orElseThrow(() -> environment.problem(Category.NAME, message, name).exception());
  }

  private Expr merge(Expr first, Expr second) {
    Type common = Functions.commonType(first.type(), second.type());
    return type == JoinType.FULL
        ? Functions.call("coalesce", first, second)
        : Functions.cast(type == JoinType.RIGHT ? second : first, common);
  }

  private Rows rows(Expressions on, Expr condition) {
    Context context = environment.context();
    return switch (type) {
      case INNER, CROSS -> on.keep(context.product(left.rows(), right.rows()), condition, context);
      case LEFT -> padded(left.rows(), right.rows(), on, condition);
      case RIGHT -> padded(right.rows(), left.rows(), on, condition);
      case FULL -> {
        Context inner = context.inside(right.rows());
        Rows unmatched = Existence.nullsUnless(on.keep(left.rows(), condition, inner), inner);
        yield Rows.sum(
            List.of(
                padded(left.rows(), right.rows(), on, condition),
                context.product(right.rows(), unmatched)));
      }
      default -> throw environment.unsupported("this kind of join", join.getJoinTypeNode());
    };
  }

  private Rows padded(Rows kept, Rows other, Expressions on, Expr condition) {
    Context context = environment.context().inside(kept);
    Rows matches = on.keep(other, condition, context);
    return environment.context().product(kept, Existence.orNulls(matches, context));
  }
}
