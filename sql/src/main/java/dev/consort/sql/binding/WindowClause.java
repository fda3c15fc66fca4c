package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.Frame.Bound;
import dev.consort.algebra.groups.Frame.Unit;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/**
 * What follows {@code OVER}, with what it takes from a named window filled in.
 *
 * @param framing the window whose frame applies
 */
record WindowClause(List<SqlNode> partition, List<SqlNode> order, SqlWindow framing) {
  private static final BigDecimal MICROSECONDS_A_DAY = BigDecimal.valueOf(86_400_000_000L);

  static WindowClause of(SqlNode over, List<SqlNode> declared, Environment environment) {
    if (over instanceof SqlIdentifier name) {
      return named(name, declared, environment);
    }
    SqlWindow window = (SqlWindow) over;
    if (window.getRefName() == null) {
      return new WindowClause(window.getPartitionList(), window.getOrderList(), window);
    }
    WindowClause base = named(window.getRefName(), declared, environment);
    boolean ordered = !window.getOrderList().isEmpty();
    if (!window.getPartitionList().isEmpty()
        || (ordered && !base.order.isEmpty())
        || base.framing.getLowerBound() != null) {
      throw environment.invalid(
          "a window may add to a named one, but cannot override it or copy its frame",
          window.getRefName());
    }
    return new WindowClause(base.partition, ordered ? window.getOrderList() : base.order, window);
  }

  private static WindowClause named(
      SqlIdentifier name, List<SqlNode> declared, Environment environment) {
    for (int i = 0; i < declared.size(); i++) {
      if (String.valueOf(((SqlWindow) declared.get(i)).getDeclName())
          .equalsIgnoreCase(name.toString())) {
        return of(declared.get(i), declared.subList(0, i), environment);
      }
    }
    throw environment.problem(Category.NAME, "unknown window `" + name + "`", name).exception();
  }

  Frame frame(Expressions expressions) {
    if (!SqlWindow.isExcludeNoOthers(framing.getExclude())) {
      throw expressions.environment().unsupported("EXCLUDE in a frame", framing.getExclude());
    }
    return framing.getLowerBound() == null
        ? Frame.DEFAULT
        : new Frame(
            framing.isRows() ? Frame.Mode.ROWS : Frame.Mode.RANGE,
            bound(framing.getLowerBound(), expressions),
            bound(framing.getUpperBound(), expressions));
  }

  private static Bound bound(@Nullable SqlNode node, Expressions expressions) {
    if (node == null || SqlWindow.isCurrentRow(node)) {
      return Bound.CURRENT;
    }
    if (!(node instanceof SqlCall offset)) {
      return SqlWindow.isUnboundedPreceding(node) ? Bound.FIRST : Bound.LAST;
    }
    Expr value = expressions.bind(offset.operand(0));
    if (Literals.value(value) instanceof String) {
      value = Functions.cast(value, Type.INTERVAL);
    }
    BigDecimal amount;
    Unit unit = Unit.NUMBER;
    if (value instanceof Expr.Call interval && interval.function() == Function.INTERVAL) {
      List<BigDecimal> parts =
          interval.arguments().stream()
              .map(part -> new BigDecimal(String.valueOf(Literals.value(part))))
              .toList();
      BigDecimal microseconds = parts.get(1).multiply(MICROSECONDS_A_DAY).add(parts.get(2));
      boolean months = parts.get(0).signum() != 0;
      if (months && microseconds.signum() != 0) {
        throw expressions
            .environment()
            .unsupported("a frame's offset of both months and days", offset.operand(0));
      }
      amount = months ? parts.get(0) : microseconds;
      unit = months ? Unit.MONTHS : Unit.MICROSECONDS;
    } else {
      amount = expressions.constant(offset.operand(0));
    }
    return offset.getKind() == SqlKind.PRECEDING
        ? Bound.preceding(amount, unit)
        : Bound.following(amount, unit);
  }
}
