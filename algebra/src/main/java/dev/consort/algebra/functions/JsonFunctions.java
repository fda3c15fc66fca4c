package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.JsonParts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Functions and operators of {@code json} and {@code jsonb}. Builders put its text together. */
public final class JsonFunctions {
  private static final Expr NULL = Expr.of("null");

  private JsonFunctions() {}

  static void define(FunctionTable table) {
    table.add("->", 2, 2, JsonFunctions::get);
    table.add("->>", 2, 2, call -> text(get(call)));
    table.add("#>", 2, 2, call -> at(json(call), call.as(1, ArrayFunctions.TEXTS)));
    table.add("#>>", 2, 2, call -> text(at(json(call), call.as(1, ArrayFunctions.TEXTS))));
    table.add("?, jsonb_exists", 2, 2, call -> hasKeys(call, keyAsArray(call), false));
    table.add(
        "?|, jsonb_exists_any",
        2,
        2,
        call -> hasKeys(call, call.as(1, ArrayFunctions.TEXTS), false));
    table.add(
        "?&, jsonb_exists_all",
        2,
        2,
        call -> hasKeys(call, call.as(1, ArrayFunctions.TEXTS), true));
    table.add("#-", 2, 2, JsonFunctions::withoutPath);
    table.add("jsonb_set", 3, 4, JsonFunctions::set);
    table.add("jsonb_strip_nulls", Function.JSON_STRIP_NULLS, Type.JSONB, Type.JSONB);
    table.add("array_to_json", 1, 1, call -> of(call.get(0), Type.JSON));
    for (Type type : List.of(Type.JSON, Type.JSONB)) {
      table.add("to_" + type, 1, 1, call -> of(call.get(0), type));
      table.add(type + "_typeof", 1, 1, call -> kind(call.as(0, type)));
      table.add(
          type + "_array_length", 1, 1, call -> ArrayFunctions.size(elements(call.as(0, type))));
      table.add(type + "_extract_path", 2, FunctionTable.MANY, call -> alongPath(call, type));
      table.add(
          type + "_extract_path_text", 2, FunctionTable.MANY, call -> text(alongPath(call, type)));
      table.add(type + "_build_object", 0, FunctionTable.MANY, call -> object(call, type));
      table.add(
          type + "_build_array",
          0,
          FunctionTable.MANY,
          call ->
              built(
                  "[",
                  call.values().stream().map(JsonFunctions::written).toList(),
                  ", ",
                  "]",
                  type));
    }
  }

  /** {@code to_json} or {@code to_jsonb}. */
  public static Expr of(Expr value, Type type) {
    if (value.type().isJson()) {
      return CastFunctions.cast(value, type);
    } else if (!value.type().isArray()) {
      return CastFunctions.cast(Functions.apply(Function.TO_JSON, Type.JSON, value), type);
    }
    Expr texts =
        CastFunctions.cast(
            Functions.apply(Function.TO_JSON, Type.JSON.array(), value), ArrayFunctions.TEXTS);
    Expr elements = Functions.apply(Function.ARRAY_TO_STRING, Type.TEXT, texts, Expr.of(","), NULL);
    return built("[", List.of(elements), "", "]", type);
  }

  /** A row as {@code row_to_json} writes it. */
  public static Expr ofRow(List<String> names, List<Expr> values) {
    List<Expr> members =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    Functions.call(
                        "||",
                        Expr.of(JsonParts.quoted(names.get(i)) + ":"),
                        written(values.get(i))))
            .toList();
    return built("{", members, ",", "}", Type.JSON);
  }

  /** The elements of a JSON array, as an array of SQL. Any other value fails. */
  public static Expr elements(Expr json) {
    return only("array", json, values(json));
  }

  /** The keys of an object, as an array. Any other value fails. */
  public static Expr keys(Expr json) {
    return only("object", json, Functions.apply(Function.JSON_KEYS, ArrayFunctions.TEXTS, json));
  }

  /** The values of an object, in the order of its keys. Any other value fails. */
  public static Expr members(Expr json) {
    return only("object", json, values(json));
  }

  private static Expr values(Expr json) {
    return Functions.apply(Function.JSON_VALUES, json.type().array(), json);
  }

  /** What {@code ->>} makes of a value. */
  public static Expr text(Expr json) {
    return Functions.apply(Function.JSON_TEXT, Type.TEXT, json);
  }

  /** A value's JSON as a text, which is never null. */
  static Expr written(Expr value) {
    return Functions.call("coalesce", CastFunctions.cast(of(value, Type.JSON), Type.TEXT), NULL);
  }

  /** A key and its value, as {@code json_build_object} writes them. */
  static Expr member(Expr key, Expr value) {
    Expr text = CastFunctions.cast(key, Type.TEXT);
    Expr name =
        Literals.value(text) instanceof String constant
            ? Expr.of(JsonParts.quoted(constant))
            : Functions.call(
                "case",
                Functions.call("is null", text),
                Functions.fail("the key of a JSON object cannot be null", Type.TEXT),
                CastFunctions.cast(of(text, Type.JSON), Type.TEXT));
    return TextFunctions.join(Stream.of(name, Expr.of(" : "), written(value)));
  }

  static Expr built(String open, List<Expr> parts, String separator, String close, Type type) {
    List<Expr> texts = new ArrayList<>(List.of(Expr.of(open)));
    for (Expr part : parts) {
      if (texts.size() > 1) {
        texts.add(Expr.of(separator));
      }
      texts.add(part);
    }
    texts.add(Expr.of(close));
    return CastFunctions.cast(
        Functions.restored(TextFunctions.join(texts.stream()), Type.JSON), type);
  }

  /** A cast from the type jsonb to a number or a bool. */
  static Expr plain(Expr json, Type to) {
    boolean isBool = to.equals(Type.BOOL);
    Expr text = CastFunctions.cast(json, Type.TEXT);
    Type read = to.equals(Type.INT) ? Type.NUMERIC : to;
    return only(
        isBool ? "boolean" : "number",
        json,
        CastFunctions.cast(CastFunctions.cast(text, read), to));
  }

  /** The operator {@code -}. */
  static Expr without(CallArguments call) {
    Expr json = call.get(0);
    if (call.is(1, Type.Kind.INT)) {
      Expr path = ArrayFunctions.of(List.of(CastFunctions.cast(call.get(1), Type.TEXT)));
      Expr rest =
          only("array", json, Functions.apply(Function.JSON_DELETE_PATH, Type.JSONB, json, path));
      return Functions.call("case", Functions.call("is not null", call.get(1)), rest);
    }
    Expr keys = call.get(1).type().isArray() ? call.as(1, ArrayFunctions.TEXTS) : keyAsArray(call);
    return edit(Function.JSON_DELETE, json, keys);
  }

  private static Expr withoutPath(CallArguments call) {
    return edit(
        Function.JSON_DELETE_PATH, call.as(0, Type.JSONB), call.as(1, ArrayFunctions.TEXTS));
  }

  private static Expr set(CallArguments written) {
    CallArguments call = written.orElse(4, Expr.of(true));
    if (!(Literals.value(call.as(3, Type.BOOL)) instanceof Boolean creates)) {
      throw MismatchException.unsupported("the last argument of `jsonb_set` must be a constant");
    }
    return edit(
        Function.JSON_SET,
        call.as(0, Type.JSONB),
        call.as(1, ArrayFunctions.TEXTS),
        call.as(2, Type.JSONB),
        Expr.of(creates));
  }

  /** A change to an object or an array, which is the first argument. */
  private static Expr edit(Function function, Expr... arguments) {
    List<Expr> conditions = new ArrayList<>();
    conditions.add(
        Functions.call("not in", kind(arguments[0]), Expr.of("object"), Expr.of("array")));
    Stream.of(arguments).skip(1).forEach(it -> conditions.add(Functions.call("is not null", it)));
    return Functions.call(
        "case",
        Functions.call("and", conditions),
        Functions.fail("only a JSON object or array can be changed", Type.JSONB),
        Functions.apply(function, Type.JSONB, arguments));
  }

  private static Expr only(String wanted, Expr json, Expr value) {
    Expr message =
        Functions.call("||", Expr.of("expected a JSON " + wanted + ", but found "), kind(json));
    return Functions.call(
        "case",
        Functions.call("=", kind(json), Expr.of(wanted)),
        value,
        Functions.apply(Function.FAIL, value.type(), message));
  }

  private static Expr kind(Expr json) {
    return Functions.apply(Function.JSON_TYPE, Type.TEXT, json);
  }

  private static Expr json(CallArguments call) {
    if (!call.get(0).type().isJson()) {
      throw call.mismatch();
    }
    return call.get(0);
  }

  private static Expr get(CallArguments call) {
    Expr key = call.as(1, call.is(1, Type.Kind.INT) ? Type.INT : Type.TEXT);
    return Functions.apply(Function.JSON_GET, json(call).type(), json(call), key);
  }

  private static Expr at(Expr json, Expr path) {
    return Functions.apply(Function.JSON_PATH, json.type(), json, path);
  }

  private static Expr alongPath(CallArguments call, Type type) {
    List<Expr> steps =
        IntStream.range(1, call.size()).mapToObj(i -> call.as(i, Type.TEXT)).toList();
    return at(call.as(0, type), ArrayFunctions.of(steps));
  }

  /** The second argument as an array of one text, or null if it is. */
  private static Expr keyAsArray(CallArguments call) {
    Expr key = call.as(1, Type.TEXT);
    Expr array = ArrayFunctions.of(List.of(key));
    return Literals.isQuoted(key)
        ? array
        : Functions.call("case", Functions.call("is not null", key), array);
  }

  private static Expr hasKeys(CallArguments call, Expr keys, boolean all) {
    return Functions.apply(
        all ? Function.JSON_HAS_ALL : Function.JSON_HAS_ANY,
        Type.BOOL,
        call.as(0, Type.JSONB),
        keys);
  }

  private static Expr object(CallArguments call, Type type) {
    if (call.size() % 2 != 0) {
      throw MismatchException.type("`" + call.name() + "` takes pairs of a key and a value");
    }
    List<Expr> members =
        IntStream.range(0, call.size() / 2)
            .mapToObj(pair -> member(call.get(2 * pair), call.get(2 * pair + 1)))
            .toList();
    return built("{", members, ", ", "}", type);
  }
}
