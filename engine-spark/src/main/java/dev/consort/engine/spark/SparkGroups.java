package dev.consort.engine.spark;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.engine.groups.GroupDialect;
import dev.consort.engine.groups.PlainFrames;
import dev.consort.engine.spark.scalars.JavaFunction;
import dev.consort.engine.spark.scalars.SparkScalars;
import dev.consort.engine.spark.scalars.SparkTypes;
import dev.consort.engine.sql.Select;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spark's answers about groups and windows. */
record SparkGroups(SparkScalars scalars) implements GroupDialect, PlainFrames {
  private static final Type DIGITS = Type.decimal(Type.MAX_PRECISION, 0);

  private static final Expr QUOTIENT = truncatedQuotient();

  /** Spark sums decimals in ten more digits than they have. */
  private static final int WIDE_INT = 20;

  @Override
  public String comparable(String value, Type type) {
    return value;
  }

  @Override
  public String toFloat(String value) {
    return SparkTypes.cast(value, Type.FLOAT);
  }

  @Override
  public String summand(String value, Type type) {
    return type.isDecimal() ? value : SparkTypes.cast(value, Type.decimal(WIDE_INT, 0));
  }

  @Override
  public String digits(String value, Type type) {
    return SparkTypes.cast(
        type.scale() == 0 ? value : "replace(CAST(" + value + " AS STRING), '.', '')", DIGITS);
  }

  @Override
  public String quotient(String dividend, String divisor) {
    return JavaFunction.sql(
        QUOTIENT, List.of(SparkTypes.cast(dividend, DIGITS), SparkTypes.cast(divisor, DIGITS)));
  }

  private static Expr truncatedQuotient() {
    List<Expr> sides = Expr.fields(0, List.of(DIGITS, DIGITS));
    Expr rest = new Expr.Call(Function.MODULO, sides, DIGITS);
    Expr multiple = new Expr.Call(Function.SUBTRACT, List.of(sides.get(0), rest), DIGITS);
    return new Expr.Call(Function.DIVIDE, List.of(multiple, sides.get(1)), DIGITS);
  }

  @Override
  public String grouping(List<String> columns) {
    return columns.stream()
        .map(column -> "CAST(grouping(" + column + ") AS BIGINT)")
        .reduce((higher, bit) -> "(" + higher + ") * 2 + " + bit)
        .orElseThrow();
  }

  @Override
  public boolean keepsEmptyGrandTotal() {
    return false;
  }

  /** Spark's own loses its order beside a {@code DISTINCT} aggregate. */
  @Override
  public String joinedText(Joining joining) {
    String columns =
        joining.order().stream()
            .map(key -> Select.column(key.column()))
            .distinct()
            .collect(Collectors.joining(", "));
    String rows =
        "collect_list(%sstruct(%s))%s"
            .formatted(joining.distinct() ? "DISTINCT " : "", columns, joining.filter());
    String comparison =
        joining.order().stream().map(SparkGroups::comparison).collect(Collectors.joining(" "));
    return "CASE WHEN count(%1$s)%2$s > 0 THEN array_join(array_sort(%3$s, (l, r) -> CASE %4$s ELSE 0 END).%1$s, %5$s) END"
        .formatted(joining.text(), joining.filter(), rows, comparison, joining.separator());
  }

  /** The branches that settle the order of {@code l} and {@code r} where they differ in one key. */
  private static String comparison(SortKey key) {
    int ofNull = key.nullsFirst() ? -1 : 1;
    int ofLess = key.descending() ? 1 : -1;
    return ("WHEN l.%1$s IS NULL AND r.%1$s IS NOT NULL THEN %2$d WHEN l.%1$s IS NOT NULL AND r.%1$s IS NULL THEN %3$d"
            + " WHEN l.%1$s < r.%1$s THEN %4$d WHEN l.%1$s > r.%1$s THEN %5$d")
        .formatted(Select.column(key.column()), ofNull, -ofNull, ofLess, -ofLess);
  }

  /** Spark's own takes only numbers, and gives a float. */
  @Override
  public String discretePercentile(Percentile percentile) {
    return sorted(
        percentile,
        "greatest(1, ceil(%s * %s)) - 1".formatted(fraction(percentile), count(percentile)));
  }

  /** Spark's own interpolates by another formula, which rounds otherwise. */
  @Override
  public String continuousPercentile(Percentile percentile) {
    String place = "(%s * (%s - 1))".formatted(fraction(percentile), count(percentile));
    return "CASE WHEN %1$s = floor(%1$s) THEN %2$s ELSE %2$s + (%1$s - floor(%1$s)) * (%3$s - %2$s) END"
        .formatted(
            place,
            toFloat(sorted(percentile, "floor" + place)),
            toFloat(sorted(percentile, "ceil" + place)));
  }

  private String fraction(Percentile percentile) {
    return toFloat("'" + percentile.fraction().toPlainString() + "'");
  }

  private static String count(Percentile percentile) {
    return "count(" + percentile.value() + ")" + percentile.filter();
  }

  private static String sorted(Percentile percentile, String index) {
    return "get(sort_array(collect_list(%s)%s, %s), CAST(%s AS INT))"
        .formatted(percentile.value(), percentile.filter(), !percentile.descending(), index);
  }

  @Override
  public Optional<PlainFrames> plainFrames() {
    return Optional.of(this);
  }

  /** Spark casts an offset to the key's type. */
  @Override
  public String measured(String key, Type type, Frame frame) {
    if (!type.isDecimal()) {
      return type.equals(Type.DATE) ? SparkTypes.cast(key, Type.TIMESTAMP) : key;
    }
    int scale =
        Stream.of(frame.start(), frame.end())
            .filter(Frame.Bound::hasOffset)
            .mapToInt(bound -> new BigDecimal(bound.offset()).scale())
            .reduce(type.scale(), Math::max);
    return SparkTypes.cast(
        key, Type.decimal(Type.MAX_PRECISION, Math.min(Type.MAX_PRECISION, scale)));
  }

  @Override
  public String picked(WindowCall.Positional call, String value, String place, String window) {
    return switch (call.function()) {
      case FIRST_VALUE -> "min_by(" + value + ", " + place + ")" + window;
      case LAST_VALUE -> "max_by(" + value + ", " + place + ")" + window;
      default ->
          "get(%s, %d)"
              .formatted(
                  inOrder(value, place, window), Math.min(Integer.MAX_VALUE, call.constant() - 1));
    };
  }

  @Override
  public String joined(String text, String separator, String place, String window) {
    return "CASE WHEN count(%s)%s > 0 THEN array_join(%s, %s) END"
        .formatted(text, window, inOrder(text, place, window), separator);
  }

  private static String inOrder(String value, String place, String window) {
    return "sort_array(collect_list(named_struct('place', %s, 'item', %s))%s).item"
        .formatted(place, value, window);
  }
}
