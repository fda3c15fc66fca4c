package dev.consort.algebra.groups;

import dev.consort.algebra.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The aggregate functions, under PostgreSQL's names and with its meanings. Each passes over rows in
 * which an argument is null and, counts aside, is null when no row remains.
 */
public enum AggregateFunction {
  /** Of rows, or with an argument, of its values. */
  COUNT,
  /** Exact for {@code int} and {@code decimal}: a decimal of 38 digits at the argument's scale. */
  SUM,
  /** For {@code int} and {@code decimal}, rounded half away from zero to {@link #AVERAGE_SCALE}. */
  AVG,
  MIN,
  MAX,
  /** A float, as all statistics are. It takes any number, so its argument needs no cast. */
  STDDEV_POP,
  STDDEV_SAMP,
  VAR_POP,
  VAR_SAMP,
  COVAR_POP,
  COVAR_SAMP,
  CORR,
  REGR_AVGX,
  REGR_AVGY,
  REGR_COUNT,
  REGR_INTERCEPT,
  REGR_R2,
  REGR_SLOPE,
  REGR_SXX,
  REGR_SXY,
  REGR_SYY,
  /** Its argument is the column of {@code WITHIN GROUP}, and its constant the fraction. */
  PERCENTILE_CONT,
  PERCENTILE_DISC,
  BOOL_AND,
  BOOL_OR,
  /** Its one argument is the text, and its constant the separator. */
  STRING_AGG,
  /** Joins fragments of XML, which are held as text. */
  XMLAGG,
  /** {@link Grouping#mask} of its arguments, which are keys, in the row's set. */
  GROUPING;

  /** The digits after the point of an exact average, unless its argument has more. */
  public static final int AVERAGE_SCALE = 16;

  private static final int INT_DIGITS = 19;

  /** The function of this name, in any case. */
  public static Optional<AggregateFunction> named(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "stddev" -> Optional.of(STDDEV_SAMP);
      case "variance" -> Optional.of(VAR_SAMP);
      case "every" -> Optional.of(BOOL_AND);
      default -> Arrays.stream(values()).filter(it -> it.name().equalsIgnoreCase(name)).findFirst();
    };
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isPercentile() {
    return this == PERCENTILE_CONT || this == PERCENTILE_DISC;
  }

  public boolean joinsText() {
    return this == STRING_AGG || this == XMLAGG;
  }

  /** Whether it is a variance or a standard deviation. */
  public boolean isSpread() {
    return this == STDDEV_POP || this == STDDEV_SAMP || this == VAR_POP || this == VAR_SAMP;
  }

  /** The type of its result, if it takes such arguments. */
  public Optional<Type> resultType(List<Type> arguments) {
    int count = arguments.size();
    Type first = count == 0 ? Type.INT : arguments.get(0);
    boolean numbers = arguments.stream().allMatch(type -> type.isNumber() && type.isBasic());
    return switch (this) {
      case COUNT -> when(count <= 1, Type.INT);
      case GROUPING -> when(count >= 1 && count <= Grouping.MAX_KEYS, Type.INT);
      case SUM -> when(count == 1 && numbers, sumOf(first));
      case AVG -> when(count == 1 && numbers, averageOf(first));
      case MIN, MAX -> when(count == 1 && !first.equals(Type.BOOL) && first.hasExtremes(), first);
      case PERCENTILE_DISC -> when(count == 1 && first.hasExtremes(), first);
      case STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP, PERCENTILE_CONT ->
          when(count == 1 && numbers, Type.FLOAT);
      case REGR_COUNT -> when(count == 2 && numbers, Type.INT);
      case COVAR_POP,
          COVAR_SAMP,
          CORR,
          REGR_AVGX,
          REGR_AVGY,
          REGR_INTERCEPT,
          REGR_R2,
          REGR_SLOPE,
          REGR_SXX,
          REGR_SXY,
          REGR_SYY ->
          when(count == 2 && numbers, Type.FLOAT);
      case BOOL_AND, BOOL_OR -> when(arguments.equals(List.of(Type.BOOL)), Type.BOOL);
      case STRING_AGG, XMLAGG -> when(arguments.equals(List.of(Type.TEXT)), Type.TEXT);
    };
  }

  private static Optional<Type> when(boolean fits, Type result) {
    return fits ? Optional.of(result) : Optional.empty();
  }

  private static Type sumOf(Type type) {
    return type.equals(Type.FLOAT) ? type : Type.decimal(Type.MAX_PRECISION, type.scale());
  }

  private static Type averageOf(Type type) {
    if (type.equals(Type.FLOAT)) {
      return type;
    }
    int whole = type.equals(Type.INT) ? INT_DIGITS : type.precision() - type.scale();
    int scale = Math.max(AVERAGE_SCALE, type.scale());
    return Type.decimal(Math.min(Type.MAX_PRECISION, whole + scale), scale);
  }
}
