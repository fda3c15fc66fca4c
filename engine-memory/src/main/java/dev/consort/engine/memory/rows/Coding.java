package dev.consort.engine.memory.rows;

import dev.consort.algebra.Type;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.InstantDomain;
import dev.consort.algebra.values.TimestampDomain;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The 64-bit codes of one type's values. A number, date or timestamp is its own code, in the type's
 * order. A text, or a value too wide for that, has the code of its {@link ValueDictionary} entry.
 */
public final class Coding {
  private static final long MICROSECONDS = 1_000_000;
  private static final int LONG_DIGITS = 18;

  private final Type type;
  private final Type.Kind kind;
  private final Domain domain;

  public Coding(Type type) {
    this.type = type;
    this.kind = type.kind();
    this.domain = Domain.of(type);
  }

  public static Coding[] of(List<Type> types) {
    Coding[] codings = new Coding[types.size()];
    for (int column = 0; column < codings.length; column++) {
      codings[column] = new Coding(types.get(column));
    }
    return codings;
  }

  /** Whether two types give the same value the same code. */
  public static boolean isAlike(Type left, Type right) {
    return left.kind() == right.kind()
        && left.scale() == right.scale()
        && Objects.equals(left.detail(), right.detail());
  }

  public long encode(@Nullable Object value, ValueDictionary dictionary) {
    if (value == null) {
      return ValueDictionary.NULL;
    }
    return switch (kind) {
      case TEXT, INTERVAL, ENUM, FOREIGN -> dictionary.code(value);
      case NUMERIC, UUID, BYTEA, JSON, JSONB, ARRAY -> dictionary.code(domain.exactText(value));
      case REAL -> ordered(Double.doubleToLongBits((Float) value + 0.0));
      case TIME -> ((LocalTime) value).toNanoOfDay();
      case TIMESTAMPTZ -> encodeTimestamp(InstantDomain.inUtc(value), dictionary);
      case INT -> plainOrEntry((Long) value, value, dictionary);
      case FLOAT -> ordered(Double.doubleToLongBits((Double) value + 0.0));
      case DECIMAL -> encodeDecimal(((BigDecimal) value).setScale(type.scale()), dictionary);
      case BOOL -> (Boolean) value ? 1 : 0;
      case DATE -> ((LocalDate) value).toEpochDay();
      case TIMESTAMP -> encodeTimestamp((LocalDateTime) value, dictionary);
    };
  }

  /** For the thread that the probes belong to. */
  public void encodeAll(
      @Nullable Object[] values,
      int count,
      long[] codes,
      ValueDictionary dictionary,
      Probes probes) {
    if (kind == Type.Kind.TEXT) {
      dictionary.codes(values, count, codes, probes);
      return;
    }
    for (int at = 0; at < count; at++) {
      codes[at] = encode(values[at], dictionary);
    }
  }

  public @Nullable Object decode(long code, ValueDictionary dictionary) {
    if (!ValueDictionary.isPlain(code)) {
      return code == ValueDictionary.NULL ? null : ofEntry(dictionary.value(code));
    }
    return switch (kind) {
      case INT -> Long.valueOf(code);
      case FLOAT -> Double.valueOf(Double.longBitsToDouble(ordered(code)));
      case DECIMAL -> BigDecimal.valueOf(code, type.scale());
      case BOOL -> Boolean.valueOf(code != 0);
      case DATE -> LocalDate.ofEpochDay(code);
      case TIMESTAMP -> TimestampDomain.ofMicroseconds(code);
      case TIMESTAMPTZ -> ((InstantDomain) domain).fromUtc(TimestampDomain.ofMicroseconds(code));
      case REAL -> Float.valueOf((float) Double.longBitsToDouble(ordered(code)));
      case TIME -> LocalTime.ofNanoOfDay(code);
      default -> throw new IllegalStateException("a plain code for " + type);
    };
  }

  private Object ofEntry(Object entry) {
    return switch (kind) {
      case NUMERIC, UUID, BYTEA, JSON, JSONB, ARRAY -> domain.restore((String) entry);
      case TIMESTAMPTZ -> ((InstantDomain) domain).fromUtc((LocalDateTime) entry);
      case TEXT, INT, FLOAT, DECIMAL, BOOL, DATE, TIMESTAMP, INTERVAL, REAL, TIME, ENUM, FOREIGN ->
          entry;
    };
  }

  /** For codes that are not null. */
  public int compare(long left, long right, ValueDictionary dictionary) {
    if (left == right || (ValueDictionary.isPlain(left) && ValueDictionary.isPlain(right))) {
      return Long.compare(left, right);
    }
    return domain.compare(decode(left, dictionary), decode(right, dictionary));
  }

  private static long plainOrEntry(long code, Object value, ValueDictionary dictionary) {
    return ValueDictionary.isPlain(code) ? code : dictionary.code(value);
  }

  /** Turns a float's bits so that they compare as it does, and back. */
  private static long ordered(long bits) {
    return bits ^ ((bits >> 63) & Long.MAX_VALUE);
  }

  private static long encodeDecimal(BigDecimal number, ValueDictionary dictionary) {
    return number.precision() <= LONG_DIGITS
        ? number.scaleByPowerOfTen(number.scale()).longValue()
        : dictionary.code(number);
  }

  private static long encodeTimestamp(LocalDateTime moment, ValueDictionary dictionary) {
    long seconds = moment.toEpochSecond(ZoneOffset.UTC);
    return Math.abs(seconds) < Long.MAX_VALUE / MICROSECONDS / 2
        ? seconds * MICROSECONDS + moment.getLong(ChronoField.MICRO_OF_SECOND)
        : dictionary.code(moment);
  }
}
