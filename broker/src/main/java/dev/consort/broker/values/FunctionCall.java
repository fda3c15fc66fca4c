package dev.consort.broker.values;

import dev.consort.broker.message.NodeName;
import dev.consort.broker.regex.XpathRegex;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** A function applied to arguments that have been evaluated. */
public record FunctionCall(Builtin function, List<List<Item>> arguments, QueryRun evaluation) {
  /** A new number takes memory, which an item that is only passed on does not. */
  private static final int STEPS_PER_NUMBER = 32;

  public List<Item> result() {
    List<Item> first = arguments.isEmpty() ? List.of() : arguments.get(0);
    return switch (function) {
      case TRUE -> Atomic.Bool.sequence(true);
      case FALSE -> Atomic.Bool.sequence(false);
      case COUNT -> List.of(Atomic.Exact.of(first.size()));
      case SUM -> List.of(Aggregates.sum(first, evaluation));
      case DISTINCT_VALUES -> Aggregates.distinct(first, evaluation);
      case DATA -> first.stream().<Item>map(evaluation::atomize).toList();
      case NUMBER -> List.of(numberOrNaN());
      case STRING_LENGTH -> List.of(Atomic.Exact.of(string(0).codePoints().count()));
      case CONTAINS -> Atomic.Bool.sequence(Strings.indexOf(string(0), string(1)) >= 0);
      case STARTS_WITH -> Atomic.Bool.sequence(string(0).startsWith(string(1)));
      case ENDS_WITH -> Atomic.Bool.sequence(string(0).endsWith(string(1)));
      case AVG, MIN, MAX -> first.isEmpty() ? first : List.of(aggregate(first));
      case HEAD -> slice(1, 2);
      case TAIL -> slice(2, Double.POSITIVE_INFINITY);
      case SUBSEQUENCE -> slice(rounded(1), end());
      case RANGE -> range();
      case EXCEPT, INTERSECT -> setOperation();
      case MATCHES -> Atomic.Bool.sequence(regex().isFoundIn(string(0), evaluation::spend));
      case TOKENIZE -> RegexCalls.tokenize(string(0), regex(), evaluation);
      case PARSE_IETF_DATE -> first.isEmpty() ? first : List.of(TimeTexts.ietf(string(0)));
      case CURRENT_DATE_TIME -> List.of(now());
      case CURRENT_DATE -> List.of(SchemaCasts.apply(Builtin.TO_DATE, now()));
      case ABS, ROUND, FLOOR, CEILING, NEGATE -> converted();
      default -> function.isCast() ? converted() : List.of(new Atomic.Text(text()));
    };
  }

  private List<Item> converted() {
    Atomic value = evaluation.optional(arguments.get(0), function);
    if (value == null) {
      return List.of();
    }
    if (function.isCast()) {
      return List.of(SchemaCasts.apply(function, value));
    }
    Atomic.Numeric number = SchemaNumbers.operand(value, function);
    return List.of(
        number instanceof Atomic.Exact exact
            ? SchemaNumbers.exact(adjust(exact.value()), exact.integer())
            : new Atomic.Real(adjust(number.toDouble())));
  }

  /** The items at positions from {@code start} up to {@code end}, counting from 1. */
  private List<Item> slice(double start, double end) {
    List<Item> items = arguments.get(0);
    double first = Math.max(start, 1);
    double stop = Math.min(end, items.size() + 1);
    return first < stop ? List.copyOf(items.subList((int) first - 1, (int) stop - 1)) : List.of();
  }

  /** Where a part ends that the second argument starts, and whose length the third may give. */
  private double end() {
    return arguments.size() > 2 ? rounded(1) + rounded(2) : Double.POSITIVE_INFINITY;
  }

  private List<Item> range() {
    List<Item> numbers = new ArrayList<>();
    if (!arguments.get(0).isEmpty() && !arguments.get(1).isEmpty()) {
      BigDecimal last = integer(1);
      for (BigDecimal next = integer(0);
          next.compareTo(last) <= 0;
          next = next.add(BigDecimal.ONE)) {
        evaluation.spend(STEPS_PER_NUMBER + next.precision());
        numbers.add(new Atomic.Exact(next, true));
      }
    }
    return numbers;
  }

  private BigDecimal integer(int index) {
    Atomic value = required(index);
    if (!(value instanceof Atomic.Untyped
        || (value instanceof Atomic.Exact exact && exact.integer()))) {
      throw DynamicException.wrongType("\"to\" takes an integer, and was given an " + value.type());
    }
    return SchemaNumbers.castToExact(value, true).value();
  }

  private List<Item> setOperation() {
    NodeSlice left = NodeSlice.from(arguments.get(0), "XPTY0004");
    NodeSlice right = NodeSlice.from(arguments.get(1), "XPTY0004");
    evaluation.spend((long) left.size() + right.size());
    NodeBuffer kept = new NodeBuffer();
    for (int i = 0; i < left.size(); i++) {
      if (right.anyBetween(left.id(i), left.id(i) + 1) == (function == Builtin.INTERSECT)) {
        kept.add(left.id(i));
      }
    }
    return kept.inOrder();
  }

  private XpathRegex regex() {
    return ((Atomic.Regex) arguments.get(1).get(0)).regex();
  }

  private Atomic now() {
    return new Atomic.Moment(evaluation.now().toLocalDateTime(), ZoneOffset.UTC, false);
  }

  private String text() {
    return switch (function) {
      case STRING, CONCAT -> concatenation();
      case STRING_JOIN -> evaluation.join(arguments.get(0), separator());
      case NAME -> name().toString();
      case LOCAL_NAME -> name().local();
      case NAMESPACE_URI -> name().namespace();
      case SUBSTRING -> Strings.substring(string(0), rounded(1), end());
      case SUBSTRING_BEFORE -> Strings.before(string(0), string(1));
      case SUBSTRING_AFTER -> Strings.after(string(0), string(1));
      case TRANSLATE -> Strings.translate(string(0), requiredString(1), requiredString(2));
      case REPLACE -> RegexCalls.replace(string(0), regex(), requiredString(2), evaluation);
      case NORMALIZE_SPACE, UPPER_CASE, LOWER_CASE, ENCODE_FOR_URI -> function.rewrite(string(0));
      default -> throw new IllegalStateException(function + " is an operator of the plan");
    };
  }

  private Atomic aggregate(List<Item> items) {
    if (function == Builtin.AVG) {
      Atomic total = Aggregates.sum(items, evaluation);
      return NumberOperator.DIVIDE.apply(total, Atomic.Exact.of(items.size()));
    }
    Comparison beats = function == Builtin.MIN ? Comparison.LESS : Comparison.GREATER;
    return Aggregates.extreme(items, beats, evaluation);
  }

  private BigDecimal adjust(BigDecimal value) {
    return switch (function) {
      case ABS -> value.abs();
      case NEGATE -> value.negate();
      case FLOOR -> value.setScale(0, RoundingMode.FLOOR);
      case CEILING -> value.setScale(0, RoundingMode.CEILING);
      default ->
          value.setScale(0, value.signum() < 0 ? RoundingMode.HALF_DOWN : RoundingMode.HALF_UP);
    };
  }

  private double adjust(double value) {
    return switch (function) {
      case ABS -> Math.abs(value);
      case NEGATE -> -value;
      case FLOOR -> Math.floor(value);
      case CEILING -> Math.ceil(value);
      default -> SchemaNumbers.round(value);
    };
  }

  private Atomic numberOrNaN() {
    Atomic value = evaluation.optional(arguments.get(0), function);
    Double number = value == null ? null : SchemaNumbers.tryCastToDouble(value);
    return new Atomic.Real(number == null ? Double.NaN : number);
  }

  private String concatenation() {
    StringBuilder joined = new StringBuilder();
    for (List<Item> argument : arguments) {
      Item item = QueryRun.atMostOne(argument, function);
      joined.append(item == null ? "" : evaluation.text(item));
    }
    return joined.toString();
  }

  private String separator() {
    return arguments.size() > 1 ? requiredString(1) : "";
  }

  private NodeName name() {
    Item item = QueryRun.atMostOne(arguments.get(0), function);
    if (item instanceof Atomic value) {
      throw DynamicException.wrongType(
          function + " takes a node, and was given an " + value.type());
    }
    if (item instanceof Item.Node node) {
      return evaluation.message().name(node.id());
    }
    if (item instanceof NewElement element) {
      return element.name();
    }
    return item instanceof Item.NewAttribute attribute ? attribute.name() : NodeName.NONE;
  }

  private String string(int index) {
    return arguments.get(index).isEmpty() ? "" : requiredString(index);
  }

  private String requiredString(int index) {
    Atomic value = required(index);
    if (!Comparison.isText(value)) {
      throw DynamicException.wrongType(
          function + " takes a string, and was given an " + value.type());
    }
    return evaluation.text(value);
  }

  private double rounded(int index) {
    return SchemaNumbers.round(SchemaNumbers.operand(required(index), function).toDouble());
  }

  private Atomic required(int index) {
    Atomic value = evaluation.optional(arguments.get(index), function);
    if (value == null) {
      throw DynamicException.wrongType("argument " + (index + 1) + " of " + function + " is empty");
    }
    return value;
  }
}
