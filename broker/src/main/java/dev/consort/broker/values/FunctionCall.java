package dev.consort.broker.values;

import dev.consort.broker.message.NodeName;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** A function applied to arguments that have been evaluated. */
public record FunctionCall(Builtin function, List<List<Item>> arguments, QueryRun evaluation) {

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
      case ABS, ROUND, FLOOR, CEILING, NEGATE, TO_STRING, TO_INTEGER, TO_DECIMAL, TO_DOUBLE -> {
        Atomic value = evaluation.optional(first, function);
        yield value == null ? first : List.of(convert(value));
      }
      default -> List.of(new Atomic.Text(text()));
    };
  }

  private String text() {
    return switch (function) {
      case STRING, CONCAT -> concatenation();
      case STRING_JOIN -> evaluation.join(arguments.get(0), separator());
      case NAME -> name().toString();
      case LOCAL_NAME -> name().local();
      case NAMESPACE_URI -> name().namespace();
      case SUBSTRING -> {
        double start = rounded(1);
        double end = arguments.size() > 2 ? start + rounded(2) : Double.POSITIVE_INFINITY;
        yield Strings.substring(string(0), start, end);
      }
      case SUBSTRING_BEFORE -> Strings.before(string(0), string(1));
      case SUBSTRING_AFTER -> Strings.after(string(0), string(1));
      case TRANSLATE -> Strings.translate(string(0), requiredString(1), requiredString(2));
      case NORMALIZE_SPACE, UPPER_CASE, LOWER_CASE -> function.rewrite(string(0));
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

  private Atomic convert(Atomic value) {
    return switch (function) {
      case TO_STRING -> new Atomic.Text(value.text());
      case TO_INTEGER -> SchemaNumbers.castToExact(value, true);
      case TO_DECIMAL -> SchemaNumbers.castToExact(value, false);
      case TO_DOUBLE -> new Atomic.Real(SchemaNumbers.castToDouble(value));
      default -> {
        Atomic.Numeric number = SchemaNumbers.operand(value, function);
        yield number instanceof Atomic.Exact exact
            ? SchemaNumbers.exact(adjust(exact.value()), exact.integer())
            : new Atomic.Real(adjust(number.toDouble()));
      }
    };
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
