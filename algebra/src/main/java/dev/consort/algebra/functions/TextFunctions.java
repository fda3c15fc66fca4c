package dev.consort.algebra.functions;

import static dev.consort.algebra.Type.BOOL;
import static dev.consort.algebra.Type.INT;
import static dev.consort.algebra.Type.TEXT;
import static dev.consort.algebra.functions.FunctionTable.MANY;
import static dev.consort.algebra.functions.Functions.apply;
import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.util.Map;
import java.util.stream.Stream;

/** Functions of text. Positions count code points, from 1. */
final class TextFunctions {
  private static final Expr EMPTY = Expr.of("");
  private static final Expr SPACE = Expr.of(" ");

  private TextFunctions() {}

  static void define(FunctionTable table) {
    table.add("length, char_length, character_length", 1, 1, call -> length(Function.LENGTH, call));
    table.add("octet_length", 1, 1, call -> length(Function.OCTET_LENGTH, call));
    table.add("lower", Function.LOWER, TEXT, TEXT);
    table.add("upper", Function.UPPER, TEXT, TEXT);
    table.add("initcap", Function.INITCAP, TEXT, TEXT);
    table.add("reverse", Function.REVERSE, TEXT, TEXT);
    table.add("md5", Function.MD5, TEXT, TEXT);
    table.add("ascii", Function.ASCII, INT, TEXT);
    table.add("chr", Function.CHR, TEXT, INT);
    table.add("left", Function.LEFT, TEXT, TEXT, INT);
    table.add("right", Function.RIGHT, TEXT, TEXT, INT);
    table.add("repeat", Function.REPEAT, TEXT, TEXT, INT);
    table.add("strpos", Function.STRPOS, INT, TEXT, TEXT);
    table.add("starts_with", Function.STARTS_WITH, BOOL, TEXT, TEXT);
    table.add("replace", Function.REPLACE, TEXT, TEXT, TEXT, TEXT);
    table.add("translate", Function.TRANSLATE, TEXT, TEXT, TEXT, TEXT);
    table.add("split_part", Function.SPLIT_PART, TEXT, TEXT, TEXT, INT);
    table.add("position", 2, 2, call -> call("strpos", call.as(1, TEXT), call.as(0, TEXT)));
    Map.of("trim, btrim", Function.BTRIM, "ltrim", Function.LTRIM, "rtrim", Function.RTRIM)
        .forEach(
            (names, trim) ->
                table.add(names, 1, 2, call -> call.orElse(2, SPACE).to(trim, TEXT, TEXT, TEXT)));
    Map.of("lpad", Function.LPAD, "rpad", Function.RPAD)
        .forEach(
            (name, pad) ->
                table.add(
                    name, 2, 3, call -> call.orElse(3, SPACE).to(pad, TEXT, TEXT, INT, TEXT)));
    table.add("substr", 2, 3, TextFunctions::substring);
    table.add(
        "substring",
        2,
        3,
        call ->
            call.size() == 2 && call.is(1, Type.Kind.TEXT)
                ? PatternFunctions.group(call)
                : substring(call));
    table.add("overlay", 3, 4, TextFunctions::overlay);
    table.add("||", 2, 2, TextFunctions::append);
    table.add(
        "concat",
        1,
        MANY,
        call -> join(call.values().stream().map(value -> call("coalesce", printed(value), EMPTY))));
    table.add("concat_ws", 2, MANY, TextFunctions::separated);
  }

  static Expr join(Stream<Expr> texts) {
    Expr[] parts = texts.toArray(Expr[]::new);
    return parts.length < 2
        ? Stream.of(parts).findFirst().orElse(EMPTY)
        : apply(Function.CONCAT, TEXT, parts);
  }

  private static Expr substring(CallArguments call) {
    return call.to(Function.SUBSTR, TEXT, TEXT, INT, INT);
  }

  private static Expr length(Function function, CallArguments call) {
    return call.is(0, Type.Kind.BYTEA)
        ? BytesFunctions.length(call.get(0))
        : call.to(function, INT, TEXT);
  }

  /** Whether one side has a type, and the other has it too or can take it. */
  private static boolean areBoth(Type type, CallArguments call) {
    return call.values().stream().anyMatch(value -> value.type().equals(type))
        && call.values().stream()
            .allMatch(value -> value.type().equals(type) || Literals.isUntyped(value));
  }

  private static Expr append(CallArguments call) {
    if (call.values().stream().anyMatch(value -> value.type().isArray())) {
      return ArrayFunctions.append(call);
    } else if (areBoth(Type.JSONB, call)) {
      return call.to(Function.JSON_CONCAT, Type.JSONB, Type.JSONB, Type.JSONB);
    } else if (areBoth(Type.BYTEA, call)) {
      return BytesFunctions.concat(call.as(0, Type.BYTEA), call.as(1, Type.BYTEA));
    }
    if (call.values().stream()
        .noneMatch(value -> value.type().equals(TEXT) || Literals.isNull(value))) {
      throw call.mismatch();
    }
    return join(call.values().stream().map(value -> CastFunctions.cast(value, TEXT)));
  }

  /** PostgreSQL prints a bool as one letter, though it casts it to a word. */
  private static Expr printed(Expr value) {
    Expr text = CastFunctions.cast(value, TEXT);
    return value.type().equals(BOOL) ? call("left", text, Expr.of(1)) : text;
  }

  /** Puts the separator before every value that is not null, then drops the first. */
  private static Expr separated(CallArguments call) {
    Expr separator = call.as(0, TEXT);
    Expr all =
        join(
            call.values().stream()
                .skip(1)
                .map(value -> call("coalesce", call("||", separator, printed(value)), EMPTY)));
    return call("substr", all, call("+", call("length", separator), Expr.of(1)));
  }

  private static Expr overlay(CallArguments call) {
    Expr text = call.as(0, TEXT);
    Expr start = call.as(2, INT);
    Expr count = call.orElse(4, call("length", call.as(1, TEXT))).as(3, INT);
    return join(
        Stream.of(
            call("substr", text, Expr.of(1), call("-", start, Expr.of(1))),
            call.as(1, TEXT),
            call("substr", text, call("+", start, count))));
  }
}
