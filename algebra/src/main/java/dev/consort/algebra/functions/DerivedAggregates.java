package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.groups.AggregateFunction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Every aggregate that users write, as an expression over those that engines compute. A sum of
 * intervals is three sums of ints, and {@code array_agg} joins its elements' texts, so none needs
 * maintenance code of its own.
 */
public final class DerivedAggregates {
  public static final Set<String> NAMES =
      Set.of("array_agg", "json_agg", "jsonb_agg", "json_object_agg", "jsonb_object_agg", "mode");

  /** What {@code json_agg} puts between rows, and between arrays. */
  public static final String BETWEEN_ROWS = ", \n ";

  private static final Type PART = Type.decimal(Type.MAX_PRECISION, 0);

  /** Adds an aggregate to the group, under the written call's clauses, and gives its result. */
  public interface Computed {
    Expr of(AggregateFunction function, List<Expr> values);
  }

  /** The same for {@code string_agg}. */
  public interface Joined {
    Expr of(Expr text, String separator);
  }

  /** In which order an array has its elements. */
  public enum ElementOrder {
    /** That in which their texts are joined. */
    AS_JOINED,
    ASCENDING,
    DESCENDING
  }

  private DerivedAggregates() {}

  /** One of the functions that engines have for some types, over values of any type. */
  public static Expr of(
      AggregateFunction function, List<Expr> values, boolean distinct, Computed group) {
    if (values.isEmpty()) {
      return group.of(function, values);
    }
    Expr value = values.get(0);
    Type type = value.type();
    return switch (function) {
      case COUNT ->
          group.of(function, distinct ? values.stream().map(Functions::key).toList() : values);
      case GROUPING -> group.of(function, values.stream().map(Functions::key).toList());
      case MIN, MAX, PERCENTILE_DISC -> {
        Logic.requireEquality(type);
        yield group.of(function, values);
      }
      case SUM, AVG -> {
        if (values.size() == 1 && (type.equals(Type.NUMERIC) || type.equals(Type.INTERVAL))) {
          yield sumOrMean(function, value, distinct, group);
        }
        Expr result = group.of(function, asFloats(values));
        yield function == AggregateFunction.SUM && type.equals(Type.REAL)
            ? CastFunctions.cast(result, type)
            : result;
      }
      default -> group.of(function, asFloats(values));
    };
  }

  /** One of {@link #NAMES}. The argument of {@code mode} is its sort key. */
  public static Expr collecting(
      String name, List<Expr> values, boolean distinct, ElementOrder order, Joined group) {
    boolean takesPairs = name.endsWith("object_agg");
    if (values.size() != (takesPairs ? 2 : 1)) {
      throw new MismatchException(
          Problem.Category.ARITY,
          "`" + name + "` takes " + (takesPairs ? "a key and a value" : "one value"));
    }
    Type json = name.startsWith("jsonb") ? Type.JSONB : Type.JSON;
    if (takesPairs) {
      Expr members = group.of(JsonFunctions.member(values.get(0), values.get(1)), ", ");
      return JsonFunctions.built("{ ", List.of(members), "", " }", json);
    }
    Expr value = distinct || name.equals("mode") ? Functions.key(values.get(0)) : values.get(0);
    if (name.equals("mode")) {
      return Functions.apply(Function.ARRAY_MODE, value.type(), array(value, order, group));
    } else if (name.equals("array_agg")) {
      return array(value, order, group);
    } else if (order != ElementOrder.AS_JOINED
        && !value.type().isArray()
        && !value.type().equals(Type.JSON)) {
      return CastFunctions.cast(JsonFunctions.of(array(value, order, group), Type.JSONB), json);
    }
    String separator = value.type().isArray() ? BETWEEN_ROWS : ", ";
    return JsonFunctions.built(
        "[", List.of(group.of(JsonFunctions.written(value), separator)), "", "]", json);
  }

  /** {@code percentile_cont} of intervals, whose parts a float would not keep. */
  public static Expr between(Expr value, double fraction, ElementOrder order, Joined group) {
    Expr sorted =
        Functions.call("array_remove", array(value, order, group), Expr.nullOf(value.type()));
    Expr place =
        Functions.call(
            "*",
            Literals.of(fraction),
            Functions.call("-", ArrayFunctions.size(sorted), Expr.of(1)));
    UnaryOperator<Expr> at =
        whole ->
            Functions.call(
                "[]", sorted, Functions.call("+", CastFunctions.cast(whole, Type.INT), Expr.of(1)));
    Expr low = at.apply(Functions.call("floor", place));
    Expr gap = Functions.call("-", at.apply(Functions.call("ceil", place)), low);
    return Functions.call(
        "+",
        low,
        Functions.call("*", gap, Functions.call("-", place, Functions.call("floor", place))));
  }

  private static Expr array(Expr value, ElementOrder order, Joined group) {
    Expr single = ArrayFunctions.of(List.of(value));
    Expr withoutBraces =
        Functions.call(
            "left",
            Functions.call("substr", Functions.storedText(single), Expr.of(2)),
            Expr.of(-1));
    Expr text =
        TextFunctions.join(Stream.of(Expr.of("{"), group.of(withoutBraces, ","), Expr.of("}")));
    Expr array = Functions.restored(text, single.type());
    return order == ElementOrder.AS_JOINED
        ? array
        : Functions.apply(
            Function.ARRAY_SORT, array.type(), array, Expr.of(order == ElementOrder.DESCENDING));
  }

  private static Expr sumOrMean(
      AggregateFunction function, Expr value, boolean distinct, Computed group) {
    if (distinct) {
      throw MismatchException.unsupported(
          "DISTINCT in `" + function.sqlName() + "` of " + value.type() + " is not supported");
    }
    UnaryOperator<Expr> total = part -> group.of(AggregateFunction.SUM, List.of(part));
    Expr sum =
        value.type().equals(Type.NUMERIC)
            ? sumOfNumerics(value, total, group)
            : sumOfIntervals(value, total);
    return function == AggregateFunction.SUM
        ? sum
        : Functions.call("/", sum, group.of(AggregateFunction.COUNT, List.of(value)));
  }

  private static Expr sumOfNumerics(Expr value, UnaryOperator<Expr> total, Computed group) {
    List<Expr> parts = new ArrayList<>();
    for (int part = 0; part < 3; part++) {
      parts.add(total.apply(Functions.apply(Function.NUMERIC_PART, PART, value, Expr.of(part))));
    }
    Expr scale = Functions.apply(Function.NUMERIC_PART, Type.INT, value, Expr.of(3));
    parts.add(group.of(AggregateFunction.MAX, List.of(scale)));
    return new Expr.Call(Function.NUMERIC_OF_PARTS, parts, Type.NUMERIC);
  }

  private static Expr sumOfIntervals(Expr value, UnaryOperator<Expr> total) {
    Map<String, Expr> parts = new LinkedHashMap<>();
    parts.put("month", TimeFunctions.months(value));
    for (String unit : List.of("day", "hour", "minute", "microsecond")) {
      parts.put(unit, TimeFunctions.part(unit, value));
    }
    return parts.entrySet().stream()
        .map(part -> TimeFunctions.times(part.getKey(), total.apply(part.getValue())))
        .reduce((sum, next) -> Functions.call("+", sum, next))
        .orElseThrow();
  }

  private static List<Expr> asFloats(List<Expr> values) {
    return values.stream()
        .map(
            it ->
                it.type().isNumber() && !it.type().isBasic()
                    ? CastFunctions.cast(it, Type.FLOAT)
                    : it)
        .toList();
  }
}
