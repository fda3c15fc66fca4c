package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.ArrayValue;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Functions and operators of arrays, which have one dimension and start at 1. */
public final class ArrayFunctions {
  static final Type TEXTS = Type.TEXT.array();

  private static final Expr ZERO = Expr.of(0);
  private static final Expr ONE = Expr.of(1);

  private ArrayFunctions() {}

  static void define(FunctionTable table) {
    table.add("array", 1, FunctionTable.MANY, call -> of(call.values()));
    table.add("[]", 2, 2, ArrayFunctions::subscript);
    table.add(
        "[:]",
        3,
        3,
        call ->
            call.to(
                Function.ARRAY_SLICE, array(call).type(), array(call).type(), Type.INT, Type.INT));
    table.add("cardinality", 1, 1, call -> size(array(call)));
    table.add("array_length, array_upper", 2, 2, call -> inFirstDimension(call, size(array(call))));
    table.add("array_lower", 2, 2, call -> inFirstDimension(call, ONE));
    table.add("array_ndims", 1, 1, call -> inFirstDimension(call.orElse(2, ONE), ONE));
    table.add("array_cat", 2, 2, ArrayFunctions::catenated);
    table.add("array_append", 2, 2, call -> concat(array(call), single(call, 1, 0)));
    table.add("array_prepend", 2, 2, call -> concat(single(call, 0, 1), call.get(1)));
    table.add("array_position", 2, 3, ArrayFunctions::positionFrom);
    table.add(
        "array_positions",
        2,
        2,
        call -> search(Function.ARRAY_POSITIONS, Type.INT.array(), array(call), call.get(1)));
    table.add("array_replace", 3, 3, call -> edited(Function.ARRAY_REPLACE, call));
    table.add("trim_array", 2, 2, ArrayFunctions::trimmed);
    table.add("enum_range", 1, 1, ArrayFunctions::labels);
    table.add("enum_first", 1, 1, call -> Functions.call("[]", labels(call), ONE));
    table.add("enum_last", 1, 1, call -> Functions.call("[]", labels(call), size(labels(call))));
    table.add("array_remove", 2, 2, call -> edited(Function.ARRAY_REMOVE, call));
    table.add("array_to_string", 2, 3, ArrayFunctions::joined);
    table.add("string_to_array", Function.STRING_TO_ARRAY, TEXTS, Type.TEXT, Type.TEXT);
    table.add("&&", 2, 2, call -> compared(Function.ARRAY_OVERLAPS, call));
    table.add("@>", 2, 2, ArrayFunctions::contains);
    table.add(
        "<@", 2, 2, call -> contains(new CallArguments("<@", List.of(call.get(1), call.get(0)))));
  }

  /** The array of some values, in the type that all fit. */
  public static Expr of(List<Expr> values) {
    Type element = CastFunctions.common(values);
    if (element.isArray()) {
      throw MismatchException.unsupported("an array of arrays is not supported");
    }
    return Functions.apply(
        Function.ARRAY_OF,
        element.array(),
        values.stream().map(value -> CastFunctions.cast(value, element)).toArray(Expr[]::new));
  }

  public static Expr empty(Type type) {
    return new Expr.Literal(new ArrayValue(type, List.of()), type);
  }

  /** {@code value = ANY (array)}, which is null where no element is equal but one might be. */
  public static Expr isAmong(Expr value, Expr array) {
    Expr unknown = Expr.nullOf(Type.BOOL);
    return Functions.call(
        "case",
        Functions.call("=", size(array), ZERO),
        Expr.of(false),
        Functions.call("or", Functions.call("is null", array), Functions.call("is null", value)),
        unknown,
        Functions.call("is not null", position(array, value)),
        Expr.of(true),
        Functions.call("is null", position(array, Expr.nullOf(array.type().element()))),
        Expr.of(false),
        unknown);
  }

  /** A text with a line for each position in some arrays, which {@link #field} reads. */
  public static Expr lines(List<Expr> arrays) {
    return new Expr.Call(Function.ARRAY_LINES, arrays, Type.TEXT);
  }

  /** Of one of those lines: at 0 its position, and after that each array's element. */
  public static Expr field(Expr line, int index, Type type) {
    Expr text = Functions.call("split_part", line, Expr.of("\t"), Expr.of(index + 1L));
    text = Functions.call("nullif", text, Expr.of("\\0"));
    if (type.isStoredAsText()) {
      for (String pair : List.of("t\t", "n\n", "b\\")) {
        text =
            Functions.call(
                "replace", text, Expr.of("\\" + pair.charAt(0)), Expr.of(pair.substring(1)));
      }
    }
    return Functions.restored(text, type);
  }

  /** {@code ||}, where a side may be an element, and a null array counts as an empty one. */
  static Expr append(CallArguments call) {
    List<Expr> sides = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      Expr value = call.get(side);
      boolean isArray = value.type().isArray() || Literals.isUntyped(value);
      sides.add(isArray ? value : single(call, side, 1 - side));
    }
    return concat(sides.get(0), sides.get(1));
  }

  static Expr size(Expr array) {
    return Functions.apply(Function.CARDINALITY, Type.INT, array);
  }

  private static Expr array(CallArguments call) {
    if (!call.get(0).type().isArray()) {
      throw call.mismatch();
    }
    return call.get(0);
  }

  private static Expr subscript(CallArguments call) {
    if (call.is(0, Type.Kind.JSONB)) {
      return Functions.call("->", call.values());
    }
    Expr array = array(call);
    return Functions.apply(Function.ARRAY_GET, array.type().element(), array, call.as(1, Type.INT));
  }

  private static Expr inFirstDimension(CallArguments call, Expr answer) {
    Expr isFirst = Functions.call("=", call.as(1, Type.INT), ONE);
    Expr hasElements = Functions.call(">", size(array(call)), ZERO);
    return Functions.call("case", Functions.call("and", isFirst, hasElements), answer);
  }

  /** One argument as an array of one, beside the array that another is. */
  private static Expr single(CallArguments call, int index, int beside) {
    if (!call.get(beside).type().isArray()) {
      throw call.mismatch();
    }
    return of(List.of(asElementOf(call.get(beside), call.get(index))));
  }

  private static Expr asElementOf(Expr array, Expr value) {
    return Literals.isUntyped(value)
        ? Functions.typed(CastFunctions.cast(value, array.type().element()))
        : value;
  }

  private static Expr concat(Expr left, Expr right) {
    Type type = CastFunctions.common(List.of(left, right));
    Expr first = CastFunctions.cast(left, type);
    Expr second = CastFunctions.cast(right, type);
    return Functions.apply(Function.ARRAY_CONCAT, type, first, second);
  }

  private static Expr catenated(CallArguments call) {
    if (call.values().stream().noneMatch(value -> value.type().isArray())) {
      throw call.mismatch();
    }
    return concat(call.get(0), call.get(1));
  }

  private static Expr trimmed(CallArguments call) {
    Expr left = Functions.call("-", size(array(call)), call.as(1, Type.INT));
    return Functions.call(
        "case",
        Functions.call("not between", left, ZERO, size(call.get(0))),
        Functions.fail("`trim_array` cannot remove that number of elements", call.get(0).type()),
        Functions.call("[:]", call.get(0), ONE, left));
  }

  /** All the labels of its argument's enum. */
  private static Expr labels(CallArguments call) {
    Type type = call.get(0).type();
    if (type.kind() != Type.Kind.ENUM) {
      throw call.mismatch();
    }
    return new Expr.Literal(new ArrayValue(type.array(), type.labels()), type.array());
  }

  private static Expr positionFrom(CallArguments call) {
    if (call.size() == 2) {
      return position(array(call), call.get(1));
    }
    Expr start = Functions.call("greatest", call.as(2, Type.INT), ONE);
    Expr rest = Functions.call("[:]", array(call), start, size(call.get(0)));
    return Functions.call("+", position(rest, call.get(1)), Functions.call("-", start, ONE));
  }

  private static Expr position(Expr array, Expr value) {
    return search(Function.ARRAY_POSITION, Type.INT, array, value);
  }

  private static Expr search(Function function, Type result, Expr array, Expr value) {
    Expr element = asElementOf(array, value);
    Type type = CastFunctions.common(array.type().element(), element.type());
    return Functions.apply(
        function,
        result,
        Functions.key(CastFunctions.cast(array, type.array())),
        Functions.key(CastFunctions.cast(element, type)));
  }

  /** A call on an array and some elements, of which it looks for the first. */
  private static Expr edited(Function function, CallArguments call) {
    Type type = array(call).type();
    if ((type.hasVariants() || !type.hasEquality()) && !Literals.isNull(call.get(1))) {
      throw MismatchException.unsupported(
          "`" + call.name() + "` can look only for null in " + type);
    }
    Stream<Expr> elements =
        call.values().stream()
            .skip(1)
            .map(value -> Functions.coerce(asElementOf(call.get(0), value), type.element()));
    return Functions.apply(
        function, type, Stream.concat(Stream.of(call.get(0)), elements).toArray(Expr[]::new));
  }

  private static Expr joined(CallArguments call) {
    if (array(call).type().element().equals(Type.BOOL)) {
      throw MismatchException.unsupported("`array_to_string` of bool[] is not supported");
    }
    Expr texts = CastFunctions.cast(call.get(0), TEXTS);
    Expr separator = call.as(1, Type.TEXT);
    Expr plain = Functions.apply(Function.ARRAY_TO_STRING, Type.TEXT, texts, separator);
    return call.size() == 2
        ? plain
        : Functions.call(
            "coalesce",
            Functions.apply(
                Function.ARRAY_TO_STRING, Type.TEXT, texts, separator, call.as(2, Type.TEXT)),
            plain);
  }

  private static Expr contains(CallArguments call) {
    return call.is(0, Type.Kind.JSONB) || call.is(1, Type.Kind.JSONB)
        ? call.to(Function.JSON_CONTAINS, Type.BOOL, Type.JSONB, Type.JSONB)
        : compared(Function.ARRAY_CONTAINS, call);
  }

  private static Expr compared(Function test, CallArguments call) {
    if (call.values().stream().anyMatch(it -> !it.type().isArray() && !Literals.isUntyped(it))
        || call.values().stream().allMatch(Literals::isUntyped)) {
      throw call.mismatch();
    }
    Type type = CastFunctions.common(call.values());
    return Functions.apply(
        test, Type.BOOL, Functions.key(call.as(0, type)), Functions.key(call.as(1, type)));
  }
}
