package dev.consort.engine.spark.scalars;

import static java.util.Objects.requireNonNull;

import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call on values, none of which is null. */
final class Operands {
  /** Past any text's end, all positions are alike. */
  private static final long LARGEST_POSITION = 1_000_000_000;

  private final Function function;
  private final List<Type> signature;
  private final @Nullable Object[] values;

  Operands(Function function, List<Type> signature, @Nullable Object[] values) {
    this.function = function;
    this.signature = signature;
    this.values = values;
  }

  Function function() {
    return function;
  }

  Type result() {
    return signature.get(0);
  }

  Type type(int index) {
    return signature.get(index + 1);
  }

  int size() {
    return values.length;
  }

  Object value(int index) {
    return requireNonNull(values[index]);
  }

  String text(int index) {
    return (String) value(index);
  }

  long whole(int index) {
    return ((Number) value(index)).longValue();
  }

  int position(int index) {
    return (int) Math.max(-LARGEST_POSITION, Math.min(LARGEST_POSITION, whole(index)));
  }

  double floating(int index) {
    return ((Number) value(index)).doubleValue();
  }

  BigDecimal exact(int index) {
    return value(index) instanceof BigDecimal number ? number : BigDecimal.valueOf(whole(index));
  }

  LocalDateTime moment(int index) {
    return value(index) instanceof LocalDate day
        ? day.atStartOfDay()
        : (LocalDateTime) value(index);
  }

  Span span(int index) {
    return Span.decode(text(index));
  }

  IllegalArgumentException unknown() {
    return new IllegalArgumentException("no " + function + " for " + signature);
  }
}
