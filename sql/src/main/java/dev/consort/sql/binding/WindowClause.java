package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.Frame.Bound;
import dev.consort.algebra.groups.Frame.Unit;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SortEntry;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlQuery.NamedWindow;
import dev.consort.sql.tree.WindowSpec;
import dev.consort.sql.tree.WindowSpec.FrameEdge;
import dev.consort.sql.tree.WindowSpec.FrameSpec;
import dev.consort.sql.tree.WindowSpec.Heading;
import dev.consort.sql.tree.WindowSpec.WindowName;
import dev.consort.sql.tree.WindowSpec.WindowParts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What follows {@code OVER}, with what it takes from a named window filled in. */
record WindowClause(
    List<SqlExpression> partition, List<SortEntry> order, @Nullable FrameSpec framing) {
  private static final BigDecimal MICROSECONDS_A_DAY = BigDecimal.valueOf(86_400_000_000L);

  static WindowClause of(WindowSpec over, List<NamedWindow> declared, Environment environment) {
    if (over instanceof WindowName it) {
      return named(it.name(), declared, environment);
    }
    WindowParts window = (WindowParts) over;
    Identifier name = window.base();
    if (name == null) {
      return new WindowClause(window.partition(), window.order(), window.frame());
    }
    WindowClause base = named(name, declared, environment);
    boolean ordered = !window.order().isEmpty();
    if (!window.partition().isEmpty()
        || (ordered && !base.order.isEmpty())
        || base.framing != null) {
      throw environment.invalid(
          "a window may add to a named one, but cannot override it or copy its frame", name);
    }
    return new WindowClause(base.partition, ordered ? window.order() : base.order, window.frame());
  }

  private static WindowClause named(
      Identifier name, List<NamedWindow> declared, Environment environment) {
    for (int i = 0; i < declared.size(); i++) {
      if (declared.get(i).name().last().equalsIgnoreCase(name.last())) {
        return of(declared.get(i).window(), declared.subList(0, i), environment);
      }
    }
    throw environment.problem(Category.NAME, "unknown window `" + name + "`", name).exception();
  }

  Frame frame(Expressions expressions) {
    return framing == null
        ? Frame.DEFAULT
        : new Frame(
            framing.mode(), bound(framing.start(), expressions), bound(framing.end(), expressions));
  }

  /** Whether an offset of its frame has days or months. */
  boolean spansDays(Expressions expressions) {
    return framing != null
        && Stream.of(framing.start().offset(), framing.end().offset())
            .filter(Objects::nonNull)
            .flatMap(offset -> intervalParts(offset, expressions).stream().limit(2))
            .anyMatch(part -> part.signum() != 0);
  }

  private static List<BigDecimal> intervalParts(SqlExpression offset, Expressions expressions) {
    Expr value = expressions.bind(offset);
    return IntervalFields.parts(
        Literals.value(value) instanceof String ? Functions.cast(value, Type.INTERVAL) : value);
  }

  private static Bound bound(FrameEdge edge, Expressions expressions) {
    SqlExpression offset = edge.offset();
    if (offset == null) {
      return switch (edge.heading()) {
        case PRECEDING -> Bound.FIRST;
        case CURRENT -> Bound.CURRENT;
        case FOLLOWING -> Bound.LAST;
      };
    }
    BigDecimal amount;
    Unit unit = Unit.NUMBER;
    List<BigDecimal> parts = intervalParts(offset, expressions);
    if (!parts.isEmpty()) {
      BigDecimal microseconds = parts.get(1).multiply(MICROSECONDS_A_DAY).add(parts.get(2));
      boolean months = parts.get(0).signum() != 0;
      if (months && microseconds.signum() != 0) {
        throw expressions
            .environment()
            .unsupported("a frame's offset of both months and days", offset);
      }
      amount = months ? parts.get(0) : microseconds;
      unit = months ? Unit.MONTHS : Unit.MICROSECONDS;
    } else {
      amount = expressions.constant(offset);
    }
    return edge.heading() == Heading.PRECEDING
        ? Bound.preceding(amount, unit)
        : Bound.following(amount, unit);
  }
}
