package dev.consort.algebra.functions;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import java.util.stream.Stream;

/** Functions of {@code bytea}, as functions of its text: {@code \x} and two digits a byte. */
final class BytesFunctions {
  private static final Expr PREFIX = Expr.of("\\x");

  private BytesFunctions() {}

  static void define(FunctionTable table) {
    table.add("encode", 2, 2, call -> digits(inHex(call).as(0, Type.BYTEA)));
    table.add(
        "decode",
        2,
        2,
        call ->
            CastFunctions.cast(
                Functions.call("||", PREFIX, inHex(call).as(0, Type.TEXT)), Type.BYTEA));
  }

  static Expr length(Expr bytes) {
    return Functions.call("/", Functions.call("length", digits(bytes)), Expr.of(2));
  }

  static Expr concat(Expr left, Expr right) {
    return Functions.restored(
        TextFunctions.join(Stream.of(PREFIX, digits(left), digits(right))), Type.BYTEA);
  }

  private static Expr digits(Expr bytes) {
    return Functions.call("substr", Functions.storedText(bytes), Expr.of(3));
  }

  private static CallArguments inHex(CallArguments call) {
    if (!call.text(1, "format").equalsIgnoreCase("hex")) {
      throw MismatchException.unsupported("`" + call.name() + "` supports only the format hex");
    }
    return call;
  }
}
