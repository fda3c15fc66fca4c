package dev.consort.sql.rewrites;

import static dev.consort.algebra.functions.Functions.call;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.values.RaisedFailures;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The table of these functions, and the shorter ones. */
public final class DerivedFunctions {
  private static final int MANY = Integer.MAX_VALUE;
  private static final Expr ZERO = Expr.of(0);

  private record Derivation(int fewest, int most, Function<List<Expr>, Expr> rewrite) {}

  private static final Map<String, Derivation> TABLE =
      Map.ofEntries(
          Map.entry("format", new Derivation(1, MANY, Formatting::format)),
          Map.entry("quote_literal", new Derivation(1, 1, it -> Quoting.literal(text(it.get(0))))),
          Map.entry(
              "quote_nullable", new Derivation(1, 1, it -> Quoting.literalOrNull(text(it.get(0))))),
          Map.entry(
              "quote_ident",
              new Derivation(1, 1, it -> Quoting.name(Functions.coerce(it.get(0), Type.TEXT)))),
          Map.entry("num_nulls", new Derivation(1, MANY, it -> count("is null", it))),
          Map.entry("num_nonnulls", new Derivation(1, MANY, it -> count("is not null", it))),
          Map.entry("regexp_substr", new Derivation(2, 2, DerivedFunctions::firstMatch)),
          Map.entry("^@", new Derivation(2, 2, it -> call("starts_with", it))),
          Map.entry("width_bucket", new Derivation(2, 4, Buckets::widthBucket)),
          Map.entry("date_bin", new Derivation(3, 3, Buckets::dateBin)),
          Map.entry("make_timestamp", new Derivation(6, 6, DerivedFunctions::makeTimestamp)),
          Map.entry("make_timestamptz", new Derivation(6, 7, DerivedFunctions::makeInstant)),
          Map.entry("make_time", new Derivation(3, 3, DerivedFunctions::makeTime)));

  private DerivedFunctions() {}

  public static Set<String> names() {
    return TABLE.keySet();
  }

  /** Applies a function of this table, or else of the algebra's. */
  public static Expr apply(String name, List<Expr> arguments) {
    Derivation derivation = TABLE.get(name);
    if (derivation == null) {
      return call(name, arguments);
    } else if (arguments.size() < derivation.fewest || arguments.size() > derivation.most) {
      String message =
          "`%s` takes %s%d argument%s, not %d"
              .formatted(
                  name,
                  derivation.most == MANY
                      ? "at least "
                      : derivation.most > derivation.fewest ? derivation.most + " or " : "",
                  derivation.fewest,
                  derivation.fewest == 1 ? "" : "s",
                  arguments.size());
      throw Problem.of(Category.ARITY, message).exception();
    }
    return derivation.rewrite.apply(arguments);
  }

  /** The value, or null without evaluating it if an argument is null. */
  public static Expr strict(List<Expr> arguments, Expr value) {
    return arguments.isEmpty() ? value : call("case", noneIsNull(arguments), value);
  }

  private static Expr noneIsNull(List<Expr> arguments) {
    return call("and", arguments.stream().map(it -> call("is not null", it)).toList());
  }

  /** The value, or an error where the condition holds. */
  static Expr unless(Expr condition, String error, Expr value) {
    return call("case", condition, Functions.fail(error, value.type()), value);
  }

  private static Expr text(Expr value) {
    return Functions.cast(value, Type.TEXT);
  }

  private static Expr count(String test, List<Expr> values) {
    return values.stream()
        .map(value -> Functions.cast(call(test, value), Type.INT))
        .reduce((sum, next) -> call("+", sum, next))
        .orElseThrow();
  }

  private static Expr firstMatch(List<Expr> arguments) {
    return call("extract", arguments.get(0), arguments.get(1), ZERO);
  }

  private static Expr makeTimestamp(List<Expr> parts) {
    Expr hour = Functions.coerce(parts.get(3), Type.INT);
    Expr minute = Functions.coerce(parts.get(4), Type.INT);
    Expr second = Functions.coerce(parts.get(5), Type.FLOAT);
    Expr onTheClock =
        call(
            "and",
            call("between", hour, ZERO, Expr.of(24)),
            call("between", minute, ZERO, Expr.of(59)),
            call("between", second, ZERO, Expr.of(60)),
            call("or", call("<", hour, Expr.of(24)), call("=", call("+", minute, second), ZERO)));
    Expr time = call("make_interval", ZERO, ZERO, ZERO, ZERO, hour, minute, second);
    Expr moment = call("+", call("make_date", parts.subList(0, 3)), time);
    return strict(parts, unless(call("not", onTheClock), RaisedFailures.TIME_FIELD_RANGE, moment));
  }

  /** Without a zone it gives a timestamp, which the caller takes to be in the project's. */
  private static Expr makeInstant(List<Expr> parts) {
    Expr local = makeTimestamp(parts.subList(0, 6));
    return parts.size() == 6 ? local : call("timezone", parts.get(6), local);
  }

  private static Expr makeTime(List<Expr> parts) {
    Expr one = Expr.of(1);
    Expr moment =
        makeTimestamp(List.of(Expr.of(2000), one, one, parts.get(0), parts.get(1), parts.get(2)));
    Expr end = Functions.cast(Expr.of("2000-01-02"), Type.TIMESTAMP);
    Expr time =
        call(
            "case",
            call("=", moment, end),
            Functions.cast(Expr.of("24:00"), Type.TIME),
            Functions.cast(moment, Type.TIME));
    return unless(call(">", moment, end), "time field value out of range", time);
  }
}
