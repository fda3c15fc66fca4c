package dev.consort.sql.rewrites;

import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Literals;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code format}, with a constant format. */
final class Formatting {
  /** The argument's position, a minus for padding on the right, a width, and the type. */
  private static final Pattern SPECIFIER =
      Pattern.compile("(?s)%(?:([1-9]\\d{0,5})\\$)?(-*)(\\d{0,7})(.?)");

  private Formatting() {}

  static Expr format(List<Expr> arguments) {
    if (!(Literals.value(arguments.get(0)) instanceof String format)) {
      throw refusal(Category.UNSUPPORTED, "the format of `format` must be a constant");
    }
    List<Expr> pieces = new ArrayList<>();
    int position = 0;
    int end = 0;
    for (Matcher found = SPECIFIER.matcher(format); found.find(); end = found.end()) {
      pieces.add(Expr.of(format.substring(end, found.start())));
      if (found.group().equals("%%")) {
        pieces.add(Expr.of("%"));
        continue;
      } else if (!found.group(4).matches("[sIL]")) {
        throw refusal(Category.UNSUPPORTED, "`" + found.group() + "` in a format is not supported");
      }
      position = found.group(1) == null ? position + 1 : Integer.parseInt(found.group(1));
      if (position >= arguments.size()) {
        throw refusal(Category.ARITY, "the format needs more arguments than `format` has");
      }
      pieces.add(piece(arguments.get(position), found));
    }
    pieces.add(Expr.of(format.substring(end)));
    return call("concat", pieces);
  }

  private static Expr piece(Expr value, Matcher specifier) {
    Expr text = call("concat", value);
    if (specifier.group(4).equals("L")) {
      text = Quoting.literalOrNull(DerivedFunctions.strict(List.of(value), text));
    } else if (specifier.group(4).equals("I")) {
      text =
          DerivedFunctions.unless(
              call("is null", value),
              "null values cannot be formatted as an SQL identifier",
              Quoting.name(text));
    }
    if (specifier.group(3).isEmpty()) {
      return text;
    }
    Expr width = Expr.of(Long.parseLong(specifier.group(3)));
    Expr padding = call("repeat", Expr.of(" "), call("-", width, call("length", text)));
    return specifier.group(2).isEmpty() ? call("||", padding, text) : call("||", text, padding);
  }

  private static ConsortException refusal(Category category, String message) {
    return Problem.of(category, message).exception();
  }
}
