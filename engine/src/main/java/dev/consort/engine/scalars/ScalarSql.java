package dev.consort.engine.scalars;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Magnitude;
import dev.consort.algebra.Type;
import dev.consort.algebra.evaluation.PortableRegex;
import dev.consort.algebra.functions.Literals;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Interval;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The expressions of the engines whose SQL is close to PostgreSQL's.
 *
 * <p>A call is spelled by a template, in which {@code @0} stands for its first argument. No user's
 * text is ever part of a template as it was written.
 *
 * <p>A type that {@link Type#isStoredAsText} may have a <em>working</em> form as well, which is the
 * engine's own type. Calls that compute take and give that, so nested ones convert nothing. Those
 * that only pick or compare values use the stored form, in which 1.0 is not 1.00.
 */
public abstract sealed class ScalarSql implements Scalars permits DuckDbScalars, PostgresScalars {
  private static final Pattern PLACEHOLDER = Pattern.compile("@([0-9]+)");

  /** An argument that is longer, and used twice, is named, or nesting would double the text. */
  private static final int LONGEST_REPEATED = 160;

  /** The most that text functions can count to, on every engine. */
  private static final long LARGEST_POSITION = 1_000_000_000;

  /**
   * A digest of what the system's mathematical functions give, to the last digit, at many points.
   */
  private static final String MATHEMATICS =
      """
      SELECT md5(string_agg(concat_ws(',', cbrt(x), exp(x), exp(-u), ln(x), log10(x), power(x, u), sin(x), cos(x),
        tan(x), asin(u), acos(u), atan(x), atan2(u, x)), ',' ORDER BY x))
      FROM (SELECT CAST(n AS FLOAT8) / 37 AS x, CAST(n AS FLOAT8) / 1009 AS u FROM generate_series(1, 1000) s(n)) s""";

  /** A query for one text, which changes when the results that depend on the platform do. */
  public String platformQuery() {
    return MATHEMATICS;
  }

  @Override
  public final String render(Expr expression) {
    if (expression instanceof Expr.Field field) {
      return "a"
          + field.atom()
          + (field.column() == Expr.Field.TALLY ? ".w" : ".c" + field.column());
    } else if (expression instanceof Expr.Literal literal) {
      return literal(literal.value(), literal.type());
    }
    var call = (Expr.Call) expression;
    if (call.function() == Function.ATTEMPT) {
      return attempt(call.arguments().get(0));
    } else if (isInJava(call)) {
      return DuckDbJavaCalls.sql(
          call, part -> isInJava(part) || part.function() == Function.INTERVAL, this);
    }
    String value = fill(checked(call), arguments(call), isLazy(call));
    return givesStored(call) || !hasWorkingForm(call.type()) ? value : toStored(value, call.type());
  }

  private String working(Expr expression) {
    if (!hasWorkingForm(expression.type())) {
      return render(expression);
    }
    return expression instanceof Expr.Call call && !givesStored(call) && !isInJava(call)
        ? fill(checked(call), arguments(call))
        : toWorking(render(expression), expression.type());
  }

  private static boolean givesStored(Expr.Call call) {
    return switch (call.function()) {
      case ATTEMPT, CASE, COALESCE, GREATEST, LEAST, RESTORE, ARRAY_GET, ARRAY_MODE -> true;
      default -> false;
    };
  }

  private String argument(Expr.Call call, int index) {
    Expr argument = call.arguments().get(index);
    if (comparesWorkingForms(call)) {
      return working(((Expr.Call) argument).arguments().get(0));
    } else if (isOrdering(call)) {
      return ordered(render(argument), argument.type());
    }
    boolean takesStored =
        switch (call.function()) {
          case EQUAL,
              NOT_EQUAL,
              SAME,
              IN,
              IS_NULL,
              IS_NOT_NULL,
              CASE,
              COALESCE,
              EVALUATES,
              STORED_TEXT,
              ARRAY_OF ->
              true;
          case ARRAY_POSITION, ARRAY_POSITIONS, ARRAY_REMOVE, ARRAY_REPLACE -> index > 0;
          case CAST -> call.type().equals(Type.TEXT);
          default -> false;
        };
    return takesStored ? render(argument) : working(argument);
  }

  static boolean isOrdering(Expr.Call call) {
    return switch (call.function()) {
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, GREATEST, LEAST -> true;
      default -> false;
    };
  }

  /** Whether it is a comparison of SQL's, which the engine's own type makes directly. */
  final boolean comparesWorkingForms(Expr.Call call) {
    boolean compares =
        (isOrdering(call) && call.type().equals(Type.BOOL))
            || Set.of(Function.EQUAL, Function.NOT_EQUAL, Function.SAME).contains(call.function());
    return compares
        && call.arguments().stream()
            .allMatch(
                side ->
                    side instanceof Expr.Call key
                        && key.function() == Function.CANONICAL
                        && hasWorkingForm(key.type())
                        && !key.type().isArray());
  }

  @Override
  public final String fromOrdered(String key, Type type) {
    return type.needsOrderKey() ? "regexp_replace(" + key + ", '^[^ ]* ', '')" : key;
  }

  /** Whether it matters that an argument is evaluated only when the others leave it open. */
  private static boolean isLazy(Expr.Call call) {
    return Set.of(Function.AND, Function.OR, Function.COALESCE, Function.CASE)
        .contains(call.function());
  }

  @Override
  public final String condition(Expr expression) {
    if (expression instanceof Expr.Call call && call.function() == Function.SAME) {
      // With its sides named, no engine could join on it.
      List<String> sides = arguments(call);
      return PLACEHOLDER
          .matcher(checked(call))
          .replaceAll(use -> Matcher.quoteReplacement(sides.get(Integer.parseInt(use.group(1)))));
    }
    return expression instanceof Expr.Call call && comparesWideColumns(call)
        ? fill(standard(call), arguments(call))
        : render(expression);
  }

  /** Whether a call compares two varying decimals that need more than 64 bits. */
  static boolean comparesWideColumns(Expr.Call call) {
    return switch (call.function()) {
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          call.arguments().stream().anyMatch(side -> side.type().precision() > 18)
              && call.arguments().stream().allMatch(side -> side.fields().findAny().isPresent());
      default -> false;
    };
  }

  /** The type that values are stored as, as a cast or a column's definition names it. */
  public final String type(Type type) {
    return switch (type.kind()) {
      case TEXT, INTERVAL, NUMERIC, BYTEA, ENUM, JSON, JSONB, ARRAY, FOREIGN -> "TEXT";
      case INT -> "BIGINT";
      case FLOAT -> "FLOAT8";
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case BOOL -> "BOOLEAN";
      case DATE, TIMESTAMP, REAL, TIME, UUID -> type.kind().name();
      case TIMESTAMPTZ -> instantType();
    };
  }

  final String workingType(Type type) {
    if (!hasWorkingForm(type)) {
      return type(type);
    }
    return type.isArray() ? type(type.element()) + "[]" : type.kind().name();
  }

  abstract String instantType();

  abstract boolean hasWorkingForm(Type type);

  abstract String toWorking(String stored, Type type);

  abstract String toStored(String working, Type type);

  /** Whether the engine leaves a call to the evaluator. */
  abstract boolean isInJava(Expr.Call call);

  /** If an expression caused this exception, what to tell users: the same on every engine. */
  public final Optional<String> failure(SQLException exception) {
    return Failures.explain(exception);
  }

  /** A text as a string constant. */
  public abstract String quote(String text);

  abstract String attempt(Expr expression);

  /** The engine's own template for a call, or null where the standard one is right. */
  abstract @Nullable String spelling(Expr.Call call);

  /** A template that fails with the text that the template {@code message} gives. */
  abstract String raise(String message, Type type);

  /** Whether a text matches a regular expression, both given as templates. */
  abstract String matches(String text, String pattern);

  /** Evaluates {@code body}, in which {@code v.x0}, {@code v.x1} … are these values. */
  abstract String naming(Map<String, String> values, String body);

  /** Conditions on its arguments under which a call fails, though this engine would go on. */
  List<Check> checks(Expr.Call call) {
    return Check.shared(call, this);
  }

  String literal(@Nullable Object value, Type type) {
    if (value instanceof Boolean truth) {
      return truth ? "TRUE" : "FALSE";
    }
    String text =
        value == null
            ? "NULL"
            : quote(Objects.requireNonNull(Domain.ofValue(value)).exactText(value));
    return "CAST(" + text + " AS " + type(type) + ")";
  }

  List<String> arguments(Expr.Call call) {
    List<String> arguments = new ArrayList<>();
    for (int index = 0; index < call.arguments().size(); index++) {
      arguments.add(argument(call, index));
    }
    if (hasConstantPattern(call)) {
      arguments.set(1, literal(PortableRegex.of(text(call, 1)), Type.TEXT));
    }
    return arguments;
  }

  static boolean hasConstantPattern(Expr.Call call) {
    return Set.of(
                Function.MATCHES,
                Function.REGEXP_GROUP,
                Function.REGEXP_REPLACE,
                Function.REGEXP_SPLIT,
                Function.REGEXP_ALL)
            .contains(call.function())
        && Literals.value(call.arguments().get(1)) != null;
  }

  /** A cast to a type's working form. */
  final String cast(String value, Type type) {
    return "CAST(" + value + " AS " + workingType(type) + ")";
  }

  /** The call's template, behind its checks. */
  final String checked(Expr.Call call) {
    String own = spelling(call);
    String value = own != null ? own : standard(call);
    List<Check> checks = call.function().canFail(call) ? checks(call) : List.of();
    if (checks.isEmpty()) {
      return value;
    }
    String present = each(call, "@%d IS NOT NULL", " AND ");
    return checks.stream()
        .map(
            check ->
                " WHEN (%s) AND %s THEN %s"
                    .formatted(check.condition(), present, raise(check.message(), call.type())))
        .collect(Collectors.joining("", "CASE", " ELSE " + value + " END"));
  }

  final String fill(String template, List<String> arguments) {
    return fill(template, arguments, false);
  }

  private String fill(String template, List<String> arguments, boolean lazy) {
    int[] uses = new int[arguments.size()];
    PLACEHOLDER.matcher(template).results().forEach(use -> uses[Integer.parseInt(use.group(1))]++);
    Map<String, String> named = new TreeMap<>();
    String body =
        PLACEHOLDER
            .matcher(template)
            .replaceAll(
                use -> {
                  int index = Integer.parseInt(use.group(1));
                  String argument = arguments.get(index);
                  if (uses[index] == 1
                      || (lazy && index > 0)
                      || lengthOutsideQuotes(argument) <= LONGEST_REPEATED) {
                    return Matcher.quoteReplacement(argument);
                  }
                  named.put("x" + index, argument);
                  return "v.x" + index;
                });
    return named.isEmpty() ? body : naming(named, body);
  }

  /** Tables of letters are long constants, but do not nest. */
  private static int lengthOutsideQuotes(String sql) {
    int length = 0;
    boolean isQuoted = false;
    for (int at = 0; at < sql.length(); at++) {
      isQuoted ^= sql.charAt(at) == '\'';
      length += isQuoted ? 0 : 1;
    }
    return length;
  }

  /** An int argument as a position in a text: past any text's end, all are alike. */
  static String position(Expr.Call call, int index) {
    Expr argument = call.arguments().get(index);
    return Magnitude.of(argument).doubleValue() <= LARGEST_POSITION
        ? "CAST(@" + index + " AS INTEGER)"
        : "CAST(CASE WHEN @%1$d > %2$d THEN %2$d WHEN @%1$d < -%2$d THEN -%2$d ELSE @%1$d END AS INTEGER)"
            .formatted(index, LARGEST_POSITION);
  }

  /** Microseconds as an interval's text. PostgreSQL 14 reads each of its numbers as 32 bits. */
  public static String duration(BigInteger microseconds) {
    BigInteger[] hours = microseconds.divideAndRemainder(BigInteger.valueOf(Interval.HOUR));
    long rest = hours[1].longValue();
    return "%s hours %s seconds %s microseconds"
        .formatted(hours[0], rest / Interval.SECOND, rest % Interval.SECOND);
  }

  /** The type whose range a call of {@link Function#NARROW} has. */
  static String narrowType(Expr.Call call) {
    return integer(call, 1) == Short.MAX_VALUE ? "SMALLINT" : "INTEGER";
  }

  static long integer(Expr.Call call, int index) {
    return Magnitude.constant(call.arguments().get(index)).orElseThrow().longValue();
  }

  static String text(Expr.Call call, int index) {
    return (String) Objects.requireNonNull(Literals.value(call.arguments().get(index)));
  }

  static Type typeOf(Expr.Call call, int index) {
    return call.arguments().get(index).type();
  }

  static String each(Expr.Call call, String format, String separator) {
    return IntStream.range(0, call.arguments().size())
        .mapToObj(index -> format.formatted(index))
        .collect(Collectors.joining(separator));
  }

  /** The function of the same name, over all arguments. */
  static String plain(Expr.Call call) {
    return call.function().name().toLowerCase(Locale.ROOT) + "(" + each(call, "@%d", ", ") + ")";
  }

  /** The spelling that PostgreSQL and DuckDB share. */
  final String standard(Expr.Call call) {
    int size = call.arguments().size();
    Type type = call.type();
    return switch (call.function()) {
      case AND, OR -> connective(call);
      case NOT -> "(NOT @0)";
      case EQUAL -> "(@0 = @1)";
      case NOT_EQUAL -> "(@0 <> @1)";
      case LESS -> "(@0 < @1)";
      case LESS_OR_EQUAL -> "(@0 <= @1)";
      case GREATER -> "(@0 > @1)";
      case GREATER_OR_EQUAL -> "(@0 >= @1)";
      case SAME -> "(@0 IS NOT DISTINCT FROM @1)";
      case IS_NULL -> "(@0 IS NULL)";
      case IS_NOT_NULL -> "(@0 IS NOT NULL)";
      case IS_TRUE -> "(@0 IS TRUE)";
      case IN -> "(@0 IN (" + each(call, "@%d", ", ").substring("@0, ".length()) + "))";
      case CASE ->
          IntStream.range(0, size / 2)
              .mapToObj(branch -> " WHEN @" + 2 * branch + " THEN @" + (2 * branch + 1))
              .collect(Collectors.joining("", "CASE", " ELSE @" + (size - 1) + " END"));
      case EVALUATES -> "(COALESCE(length(CAST(@0 AS TEXT)), 0) >= 0)";
      case FAIL -> raise("@0", type);
      case CAST -> cast("@0", type);
      case STORED_TEXT -> "@0";
      case RESTORE -> "CAST(@0 AS " + type(type) + ")";
      case GREATEST, LEAST -> fromOrdered(plain(call), type);
      case NEXT_RANK -> "(@0 + 1)";
      case ADD, SHIFT -> "(@0 + @1)";
      case SUBTRACT -> "(@0 - @1)";
      case MULTIPLY -> "(@0 * @1)";
      case DIVIDE -> "(@0 / @1)";
      case MODULO -> "(@0 % @1)";
      case BIT_AND -> "(@0 & @1)";
      case NEGATE -> type.equals(Type.FLOAT) ? "(0 - @0)" : "(-@0)";
      case FINITE -> "CASE WHEN isfinite(@0) THEN @0 END";
      case DIFFERENCE -> cast("@0 - @1", type);
      case ROUND, TRUNC, FLOOR, CEIL, SIGN ->
          cast(plain(call).replace("@1", "CAST(@1 AS INTEGER)"), type);
      case LENGTH, OCTET_LENGTH, STRPOS, ASCII -> cast(plain(call), type);
      case CONCAT -> "(" + each(call, "@%d", " || ") + ")";
      case SUBSTR ->
          "substr(@0, " + position(call, 1) + (size > 2 ? ", " + position(call, 2) : "") + ")";
      case LEFT, RIGHT, LPAD, RPAD, REPEAT -> plain(call).replace("@1", position(call, 1));
      case SPLIT_PART -> "split_part(@0, @1, " + position(call, 2) + ")";
      case CHR, MAKE_DATE -> plain(call).replaceAll("@[0-9]", "CAST($0 AS INTEGER)");
      case BTRIM -> "trim(@0, @1)";
      case LIKE -> "(@0 LIKE @1)";
      case INTERVAL ->
          "CAST('%d months %d days %s' AS INTERVAL)"
              .formatted(
                  integer(call, 0),
                  integer(call, 1),
                  duration(BigInteger.valueOf(integer(call, 2))));
      case DATE_TRUNC -> "date_trunc('" + text(call, 0) + "', @1)";
      default -> plain(call);
    };
  }

  /** Engines reorder {@code AND} and {@code OR}, so one that can fail is spelled as a choice. */
  private static String connective(Expr.Call call) {
    if (!call.canFail()) {
      return "(" + each(call, "@%d", " " + call.function() + " ") + ")";
    }
    boolean decisive = call.function() == Function.OR;
    return "CASE %s WHEN %s THEN NULL ELSE %s END"
        .formatted(
            each(call, "WHEN " + (decisive ? "" : "NOT ") + "@%d THEN " + decisive, " "),
            each(call, "@%d IS NULL", " OR "),
            !decisive);
  }
}
