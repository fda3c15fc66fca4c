package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.values.DateDomain;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Infinite;
import dev.consort.algebra.values.Interval;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One end of a window's frame: for each row, the frame's first place, or the one after its last.
 */
@FunctionalInterface
interface FrameEdge {
  /** The edge for each row in order. No edge lies before that of an earlier row. */
  int[] in(SortedPartition rows);

  static FrameEdge start(WindowCall call, List<Type> input) {
    return of(call, call.frame().start(), 0, input);
  }

  static FrameEdge end(WindowCall call, List<Type> input) {
    return of(call, call.frame().end(), 1, input);
  }

  private static FrameEdge of(WindowCall call, Frame.Bound bound, int past, List<Type> input) {
    BigDecimal size =
        switch (bound.side()) {
          case UNBOUNDED_PRECEDING, UNBOUNDED_FOLLOWING -> BigDecimal.valueOf(Integer.MAX_VALUE);
          case PRECEDING, FOLLOWING -> new BigDecimal(bound.offset());
          case CURRENT_ROW -> BigDecimal.ZERO;
        };
    BigDecimal offset = bound.side().compareTo(Frame.Side.CURRENT_ROW) < 0 ? size.negate() : size;
    if (call.frame().mode() == Frame.Mode.RANGE && bound.hasOffset()) {
      SortKey key = call.order().get(0);
      return byDistance(
          key,
          input.get(key.column()),
          key.descending() ? offset.negate() : offset,
          bound.unit(),
          past);
    }
    long steps = within(offset, Integer.MAX_VALUE) + past;
    return rows -> {
      int[] edges = new int[rows.size()];
      Arrays.setAll(
          edges,
          call.frame().mode() == Frame.Mode.ROWS
              ? place -> (int) Math.max(0, Math.min(rows.size(), place + steps))
              : place -> rows.runStart(place, steps));
      return edges;
    };
  }

  /** Keys are measured in a type to which the offset can be added without overflow. */
  private static FrameEdge byDistance(
      SortKey key, Type type, BigDecimal offset, Frame.Unit unit, int past) {
    Interval span =
        unit == Frame.Unit.MONTHS
            ? new Interval((int) within(offset, Integer.MAX_VALUE), 0, 0)
            : new Interval(0, 0, within(offset, Long.MAX_VALUE));
    UnaryOperator<Object> later =
        moment -> Infinite.of(moment) == null ? span.after((LocalDateTime) moment) : moment;
    UnaryOperator<Object> more = number -> ((BigDecimal) number).add(offset);
    double distance = offset.doubleValue();
    return switch (type.kind()) {
      case INT ->
          reaching(
              key,
              Type.decimal(Type.MAX_PRECISION, 0),
              number -> BigDecimal.valueOf((long) number),
              more,
              past);
      case DECIMAL -> reaching(key, type, number -> number, more, past);
      case FLOAT ->
          reaching(key, type, number -> number, number -> (double) number + distance, past);
      case DATE ->
          reaching(key, Type.TIMESTAMP, day -> DateDomain.start((LocalDate) day), later, past);
      case TIMESTAMP -> reaching(key, type, moment -> moment, later, past);
      default -> throw new IllegalArgumentException("no distance for " + type);
    };
  }

  /** The first row whose key reaches the shifted key of the current one, or passes it. */
  private static FrameEdge reaching(
      SortKey key,
      Type measured,
      UnaryOperator<Object> measure,
      UnaryOperator<Object> shift,
      int past) {
    Domain domain = Domain.of(measured);
    return rows -> {
      @Nullable Object[] keys = new Object[rows.size()];
      for (int place = 0; place < keys.length; place++) {
        Object value = rows.row(place)[key.column()];
        keys[place] = value == null ? null : measure.apply(value);
      }
      int[] edges = new int[keys.length];
      int edge = 0;
      for (int place = 0; place < keys.length; place++) {
        Object own = keys[place];
        Object target = own == null ? null : shift.apply(own);
        while (edge < keys.length && RowOrder.compare(key, domain, keys[edge], target) < past) {
          edge++;
        }
        edges[place] = edge;
      }
      return edges;
    };
  }

  private static long within(BigDecimal offset, long most) {
    return offset.abs().min(BigDecimal.valueOf(most)).longValue() * offset.signum();
  }
}
