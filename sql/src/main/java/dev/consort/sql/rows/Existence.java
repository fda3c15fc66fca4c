package dev.consort.sql.rows;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Expr.Call;
import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Function;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whether some rows exist, as two factors without columns. Beside any outer row, one of them is a
 * single row and the other is empty.
 */
public record Existence(Rows present, Rows absent) {
  public static Existence of(Rows rows, Context context) {
    Rows bare = rows.select(List.of());
    Rows none = Rows.of(List.of(), List.of());
    if (bare.branches().isEmpty() || bare.isExactlyOne()) {
      return bare.isExactlyOne() ? new Existence(Rows.UNIT, none) : new Existence(none, Rows.UNIT);
    }
    Rows present = isAtMostOne(bare, context) ? bare : context.distinct(bare);
    OpenTerm branch = present.branches().get(0);
    if (branch.atoms().isEmpty()) {
      return new Existence(
          present,
          Rows.UNIT.where(ThreeValuedLogic.unless(ThreeValuedLogic.all(branch.conditions()))));
    }
    OpenTerm absent = OpenTerm.absent((Atom.Read) branch.atoms().get(0), branch.conditions());
    return new Existence(present, Rows.of(List.of(), List.of(absent)));
  }

  /**
   * The same factors for a reader that may keep only the absent one. An absence reads a failure as
   * no match, so what the match computes from the outer row is evaluated beside it.
   */
  Existence raisingFailures() {
    List<Expr> conditions =
        present.branches().stream().flatMap(branch -> branch.conditions().stream()).toList();
    Stream<Expr> tests =
        conditions.stream()
            .filter(Variables::areAllOf)
            .sorted(Comparator.comparing(Expr::canFail))
            .map(test -> Expr.test(Function.IS_TRUE, test));
    Stream<Expr> keys =
        conditions.stream()
            .filter(condition -> !Variables.areAllOf(condition))
            .flatMap(
                it ->
                    it instanceof Call call && ThreeValuedLogic.isEquality(call)
                        ? call.arguments().stream()
                        : Stream.of())
            .filter(side -> Variables.areAllOf(side) && side.canFail())
            .map(key -> Expr.test(Function.EVALUATES, key));
    Expr outer = ThreeValuedLogic.all(Stream.concat(tests, keys).toList());
    return outer.canFail()
        ? new Existence(present, absent.where(Expr.test(Function.EVALUATES, outer)))
        : this;
  }

  /** The rows or, where there are none, one row of nulls: the right side of a left join. */
  public static Rows orNulls(Rows rows, Context context) {
    return Rows.sum(List.of(rows, nullsUnless(rows, context)));
  }

  /** One row of nulls where there are none of the rows. */
  public static Rows nullsUnless(Rows rows, Context context) {
    return of(rows, context).absent.withNulls(rows.variables());
  }

  /** Whether the rows are a lookup by key in one node, which then needs no set of its own. */
  static boolean isAtMostOne(Rows rows, Context context) {
    if (rows.branches().size() != 1) {
      return rows.branches().isEmpty();
    }
    OpenTerm branch = rows.branches().get(0);
    if (branch.atoms().size() != 1) {
      return branch.atoms().isEmpty();
    }
    return branch.atoms().get(0) instanceof Atom.Scan scan
        && context
            .store()
            .key(scan.table().node())
            .filter(key -> key.stream().allMatch(column -> isFixed(column, branch)))
            .isPresent();
  }

  private static boolean isFixed(int column, OpenTerm branch) {
    return branch.conditions().stream()
        .anyMatch(it -> it instanceof Call call && fixes(call, column));
  }

  private static boolean fixes(Call condition, int column) {
    List<Expr> inner =
        condition.arguments().stream().filter(it -> !it.fields().allMatch(Variables::is)).toList();
    return (ThreeValuedLogic.isEquality(condition) || condition.function() == Function.IS_NULL)
        && inner.size() == 1
        && inner.get(0) instanceof Field field
        && field.column() == column;
  }
}
