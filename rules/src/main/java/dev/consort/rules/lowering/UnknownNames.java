package dev.consort.rules.lowering;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds the name of an unknown, such as {@code guess.1("oak",3,null,?8:seed.1(7))}: the label, the
 * place in the {@code exists} list, and the values that it was made for. Texts are quoted, and a
 * nested unknown follows its length, so different values never give one name.
 */
final class UnknownNames {
  private UnknownNames() {}

  static Expr of(String label, int place, List<Value> values) {
    List<Expr> parts = new ArrayList<>();
    parts.add(Expr.of(Relation.nodeOf(label) + "." + place + "("));
    for (Value value : values) {
      if (parts.size() > 1) {
        parts.add(Expr.of(","));
      }
      parts.add(spelling(value));
    }
    parts.add(Expr.of(")"));
    return joined(parts);
  }

  private static Expr spelling(Value value) {
    List<Expr> choices = new ArrayList<>(List.of(spelling(value.visible())));
    Expr unknown = value.unknown();
    if (unknown != null) {
      Expr length = Functions.cast(Functions.call("length", List.of(unknown)), Type.TEXT);
      choices.add(joined(List.of(Expr.of("?"), length, Expr.of(":"), unknown)));
    }
    choices.add(Expr.of("null"));
    return new Expr.Call(Function.COALESCE, choices, Type.TEXT);
  }

  private static Expr spelling(Expr value) {
    if (value.type().equals(Type.TEXT)) {
      Expr escaped = replace(replace(value, "\\", "\\\\"), "\"", "\\\"");
      return joined(List.of(Expr.of("\""), escaped, Expr.of("\"")));
    }
    Expr text = Functions.cast(value, Type.TEXT);
    if (value.type().equals(Type.FLOAT)) {
      // Zero and minus zero are one value with two spellings.
      Expr isZero = Expr.test(Function.EQUAL, value, new Expr.Literal(0.0, Type.FLOAT));
      return new Expr.Call(Function.CASE, List.of(isZero, Expr.of("0"), text), Type.TEXT);
    }
    return text;
  }

  private static Expr replace(Expr text, String from, String to) {
    return Functions.call("replace", List.of(text, Expr.of(from), Expr.of(to)));
  }

  /** Null if a part is. Halving keeps the expression shallow however many parts there are. */
  private static Expr joined(List<Expr> parts) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.get(0)
        : Functions.call(
            "||",
            List.of(joined(parts.subList(0, half)), joined(parts.subList(half, parts.size()))));
  }
}
