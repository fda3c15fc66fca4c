package dev.consort.algebra.functions;

import dev.consort.algebra.Column;
import dev.consort.algebra.DeclaredType;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;

/**
 * Resolves what users write to typed expressions. Every method throws {@link MismatchException}
 * where the request has no meaning.
 *
 * <p>A null literal takes whatever type is needed, and a text literal may stand for anything but a
 * number or a bool. Operators go by their SQL spelling in lower case, with their operands in
 * written order: {@code "not like"}, {@code "is distinct from"}, {@code "between"}, {@code "in"}.
 * {@code "case"} takes pairs of a condition and a result, then perhaps a last result.
 */
public final class Functions {
  private static final Set<String> UNREPEATABLE =
      Set.of(
          """
          now current_date current_time current_timestamp localtime localtimestamp clock_timestamp
          statement_timestamp transaction_timestamp timeofday random random_normal rand setseed
          gen_random_uuid uuid_generate_v4 uuidv4 uuidv7 nextval currval lastval current_user
          session_user current_role current_schema current_database current_setting txid_current"""
              .split("\\s", -1));

  private static final FunctionTable TABLE =
      new FunctionTable(
          List.of(
              Logic::define,
              Arithmetic::define,
              TextFunctions::define,
              NumberFunctions::define,
              TimeFunctions::define,
              PatternFunctions::define,
              DateFormats::define,
              ZoneFunctions::define,
              ArrayFunctions::define,
              JsonFunctions::define,
              BytesFunctions::define,
              Functions::defineConversions));

  private Functions() {}

  private static void defineConversions(FunctionTable table) {
    table.add("to_text", 1, 1, call -> cast(call.get(0), Type.TEXT));
    table.add("to_int", 1, 1, call -> cast(call.get(0), Type.INT));
    table.add("to_float", 1, 1, call -> cast(call.get(0), Type.FLOAT));
  }

  /** Whether {@link #call} knows a name in lower case. */
  public static boolean has(String name) {
    return TABLE.has(name);
  }

  /** Applies the function or operator of this name, in any case. */
  public static Expr call(String name, List<Expr> arguments) {
    String key = name.toLowerCase(Locale.ROOT);
    if (UNREPEATABLE.contains(key)) {
      throw MismatchException.unsupported(
          "`" + key + "` is not supported: its result changes while the data does not");
    }
    return TABLE.resolve(new CallArguments(key, arguments));
  }

  public static Expr call(String name, Expr... arguments) {
    return call(name, List.of(arguments));
  }

  /** Every name that {@link #call} knows, in order. */
  public static SortedSet<String> names() {
    return TABLE.names();
  }

  /** SQL's {@code CAST}, which rounds. */
  public static Expr cast(Expr value, Type type) {
    return CastFunctions.cast(value, type);
  }

  /** The conversion that SQL makes unasked: int to decimal to float, and date to timestamp. */
  public static Expr coerce(Expr value, Type type) {
    if (!CastFunctions.isImplicit(value, type)) {
      throw MismatchException.type("expected " + type + ", but found " + value.type());
    }
    return cast(value, type);
  }

  /** Converts between numbers, or between dates and timestamps, and fails rather than round. */
  public static Expr exactCast(Expr value, Type type) {
    return CastFunctions.exact(value, type);
  }

  /** An int or a decimal as a float, which fails unless converting back gives the same number. */
  public static Expr exactFloat(Expr value) {
    Expr converted = cast(value, Type.FLOAT);
    Expr survives = Expr.test(Function.SAME, cast(converted, value.type()).attempted(), value);
    Expr message = call("||", cast(value, Type.TEXT), Expr.of(" does not fit float exactly"));
    Expr failure = new Expr.Call(Function.FAIL, List.of(message), Type.FLOAT);
    return new Expr.Call(Function.CASE, List.of(survives, converted, failure), Type.FLOAT);
  }

  /** The type that values of both convert to, as in the branches of a {@code UNION}. */
  public static Type commonType(Type left, Type right) {
    return CastFunctions.common(left, right);
  }

  /** The same for expressions, whose literals adapt. Nulls alone are text. */
  public static Type commonType(List<Expr> values) {
    return CastFunctions.common(values);
  }

  /** A number as SQL types it: an int if it is written whole and fits, or else a decimal. */
  public static Expr number(BigDecimal value) {
    return value.scale() <= 0 && value.toBigInteger().bitLength() < Long.SIZE
        ? Expr.of(value.longValueExact())
        : Literals.decimal(value);
  }

  /** Whether values of two types can be compared, and converted to each other. */
  public static boolean areKin(Type left, Type right) {
    return left.equals(right) || CastFunctions.areKin(left, right);
  }

  /** What to group, join or sort by, so that values which SQL counts as equal go together. */
  public static Expr key(Expr value) {
    Logic.requireEquality(value.type());
    boolean isKey =
        !value.type().hasVariants()
            || Literals.isNull(value)
            || (value instanceof Expr.Call call && call.function() == Function.CANONICAL);
    return isKey ? value : apply(Function.CANONICAL, value.type(), value);
  }

  /**
   * A value of a column's type, other than an array, which fails if it is past a declared limit.
   */
  public static Expr limited(Expr value, Column column) {
    DeclaredType declared = column.declared();
    if (declared == null
        || column.type().isArray()
        || (declared.length() == 0 && declared.largestInt() == Long.MAX_VALUE)) {
      return value;
    }
    Expr length = Expr.of(declared.length());
    boolean isInt = value.type().equals(Type.INT);
    Expr misfits =
        isInt
            ? call(
                "not between",
                value,
                Expr.of(-declared.largestInt() - 1),
                Expr.of(declared.largestInt()))
            : call(">", call("length", call("rtrim", value)), length);
    Expr message =
        call("||", cast(value, Type.TEXT), Expr.of(" does not fit " + column.typeName()));
    return call(
        "case",
        misfits,
        apply(Function.FAIL, value.type(), message),
        isInt
            ? value
            : call(declared.form() == DeclaredType.Form.CHAR ? "rpad" : "left", value, length));
  }

  /** A time, a timestamp, an instant or an interval, to so many places of a second. */
  public static Expr roundedTime(Expr value, int places) {
    return TimePrecision.rounded(value, places);
  }

  /** The rows of {@code regexp_matches}, as an array for each of the pattern's groups. */
  public static List<Expr> matchedGroups(List<Expr> arguments) {
    return PatternFunctions.allGroups(new CallArguments("regexp_matches", arguments));
  }

  /** See {@link Function#NARROW}. */
  public static Expr narrowed(Expr value, DeclaredType declared) {
    return apply(Function.NARROW, value.type(), value, Expr.of(declared.largestInt()));
  }

  /** See {@link Function#STORED_TEXT}. */
  public static Expr storedText(Expr value) {
    return apply(Function.STORED_TEXT, Type.TEXT, value);
  }

  /** See {@link Function#RESTORE}. */
  public static Expr restored(Expr text, Type type) {
    return type.equals(Type.TEXT) ? text : apply(Function.RESTORE, type, text);
  }

  /** The same value. A bare null would go on to take whatever type is wanted of it. */
  public static Expr typed(Expr value) {
    return Literals.isNull(value) ? call("coalesce", value) : value;
  }

  /** An expression that fails with this message wherever it is evaluated. */
  public static Expr fail(String message, Type type) {
    return apply(Function.FAIL, type, Expr.of(message));
  }

  /** A call whose second argument is a constant. */
  static Expr with(String name, Expr value, long constant) {
    return call(name, value, Expr.of(constant));
  }

  static Expr apply(Function function, Type type, Expr... arguments) {
    return Folding.fold(new Expr.Call(function, List.of(arguments), type));
  }
}
