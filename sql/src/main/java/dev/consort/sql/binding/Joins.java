package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Existence;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.rows.ThreeValuedLogic;
import dev.consort.sql.tree.FromItem.JoinKind;
import dev.consort.sql.tree.FromItem.JoinOn;
import dev.consort.sql.tree.FromItem.JoinUsing;
import dev.consort.sql.tree.FromItem.JoinedItems;
import dev.consort.sql.tree.Identifier;
import java.util.ArrayList;
import java.util.List;

/** Binds one {@code JOIN}. */
final class Joins {
  private final JoinedItems join;
  private final JoinKind type;
  private final Environment environment;
  private final From left;
  private final From right;

  private Joins(JoinedItems join, FromScope earlier, Environment environment) {
    this.join = join;
    this.environment = environment;
    type = join.kind();
    left = From.item(join.left(), earlier, environment);
    boolean keepsRight = type == JoinKind.RIGHT || type == JoinKind.FULL;
    FromScope lateral = keepsRight ? earlier : earlier.beside(left.scope(), environment);
    right = From.item(join.right(), lateral, environment.inside(left.rows()));
  }

  static From bind(JoinedItems join, FromScope earlier, Environment environment) {
    return new Joins(join, earlier, environment).bind();
  }

  private From bind() {
    FromScope both = left.scope().beside(right.scope(), environment);
    Expressions on =
        new Expressions(
            "ON",
            environment.seeing(both.within(environment.scope())).inside(left.rows()),
            right.rows());
    if (join.condition() instanceof JoinOn it) {
      return new From(rows(on, on.condition(it.condition())), both);
    }
    JoinUsing using = join.condition() instanceof JoinUsing it ? it : sharedNames();
    List<Named> merged = new ArrayList<>();
    List<Named> rest = new ArrayList<>(both.columns());
    List<Expr> equalities = new ArrayList<>();
    for (Identifier node : using.columns()) {
      Named first = column(node, left, "left");
      Named second = column(node, right, "right");
      if (!rest.removeAll(List.of(first, second))) {
        throw environment.invalid("USING names `" + node + "` twice", node);
      }
      equalities.add(
          environment.at(node, () -> Functions.call("=", first.value(), second.value())));
      merged.add(new Named(first.name(), merge(first.value(), second.value())));
    }
    Identifier alias = using.alias();
    FromScope tables =
        alias == null
            ? both
            : both.beside(FromScope.ofTable(alias, List.copyOf(merged)), environment);
    merged.addAll(rest);
    return new From(
        rows(on, ThreeValuedLogic.all(equalities)), FromScope.of(tables.ranges(), merged));
  }

  private JoinUsing sharedNames() {
    List<Identifier> shared =
        left.scope().columns().stream()
            .map(Named::name)
            .filter(right.scope()::hasColumn)
            .map(name -> new Identifier(name, join.place()))
            .toList();
    return new JoinUsing(shared, null);
  }

  private Named column(Identifier name, From side, String which) {
    String message = "the " + which + " side of this join has no column `" + name + "`";
    return side.scope()
        .find(name, environment)
        .orElseThrow(() -> environment.problem(Category.NAME, message, name).exception());
  }

  private Expr merge(Expr first, Expr second) {
    Type common = Functions.commonType(first.type(), second.type());
    return type == JoinKind.FULL
        ? Functions.call("coalesce", first, second)
        : Functions.cast(type == JoinKind.RIGHT ? second : first, common);
  }

  private Rows rows(Expressions on, Expr condition) {
    Context context = environment.context();
    if (type == JoinKind.LEFT || type == JoinKind.FULL) {
      context.variables().notePadded(right.rows().variables());
    }
    if (type == JoinKind.RIGHT || type == JoinKind.FULL) {
      context.variables().notePadded(left.rows().variables());
    }
    return switch (type) {
      case INNER -> on.keep(context.product(left.rows(), right.rows()), condition, context);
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
    };
  }

  private Rows padded(Rows kept, Rows other, Expressions on, Expr condition) {
    Context context = environment.context().inside(kept);
    Rows matches = on.keep(other, condition, context);
    return environment.context().product(kept, Existence.orNulls(matches, context));
  }
}
