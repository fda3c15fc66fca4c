package dev.consort.algebra;

import dev.consort.algebra.functions.Literals;
import java.util.stream.Stream;

/**
 * The scalar functions that engines evaluate. Each means what it means in PostgreSQL. What users
 * write resolves to these through {@code Functions}, which also gives the arguments their types.
 */
public enum Function {
  /** Like {@link #OR}, it stops at the first argument that decides it. */
  AND(Nulls.MAYBE),
  OR(Nulls.MAYBE),
  NOT(Nulls.STRICT),

  /**
   * Values that print differently are unequal here. SQL's equality compares {@link #CANONICAL}s.
   */
  EQUAL(Nulls.STRICT),
  NOT_EQUAL(Nulls.STRICT),
  LESS(Nulls.STRICT),
  LESS_OR_EQUAL(Nulls.STRICT),
  GREATER(Nulls.STRICT),
  GREATER_OR_EQUAL(Nulls.STRICT),
  /** Equality under which null is the same as null. Engines must be able to join on it. */
  SAME(Nulls.NEVER),
  IS_NULL(Nulls.NEVER),
  IS_NOT_NULL(Nulls.NEVER),
  IS_TRUE(Nulls.NEVER),
  /** Pairs of a condition and a result, then the result when none holds. Lazy. */
  CASE(Nulls.MAYBE),
  COALESCE(Nulls.MAYBE),
  GREATEST(Nulls.MAYBE),
  /** Its argument, or null where that fails. */
  ATTEMPT(Nulls.MAYBE),
  /** True once its argument has been evaluated, whatever the value: it is there to fail. */
  EVALUATES(Nulls.NEVER),
  /** One more than a rank, which cannot overflow. */
  NEXT_RANK(Nulls.STRICT),
  LEAST(Nulls.MAYBE),
  /** Whether the first argument is among the others, which are literals and not null. */
  IN(Nulls.STRICT),
  /** -1, 0 or 1 for two decimals that no one type can hold. */
  COMPARE(Nulls.STRICT),
  /** Fails, with its argument as the message. */
  FAIL(Nulls.MAYBE),
  /** Its argument as the call's type. */
  CAST(Nulls.STRICT),
  /**
   * An int, or an array of them, and as a literal the largest {@code smallint} or {@code integer}.
   * It gives the first, and fails outside that type's range.
   */
  NARROW(Nulls.STRICT),

  ADD(Nulls.STRICT),
  SUBTRACT(Nulls.STRICT),
  MULTIPLY(Nulls.STRICT),
  DIVIDE(Nulls.STRICT),
  MODULO(Nulls.STRICT),
  /** The bits that two ints share. */
  BIT_AND(Nulls.STRICT),
  NEGATE(Nulls.STRICT),
  ABS(Nulls.STRICT),
  SIGN(Nulls.STRICT),
  FLOOR(Nulls.STRICT),
  CEIL(Nulls.STRICT),
  /** Like {@link #TRUNC}, it takes a float, or a decimal and a literal number of places. */
  ROUND(Nulls.STRICT),
  TRUNC(Nulls.STRICT),
  SQRT(Nulls.STRICT),
  CBRT(Nulls.STRICT),
  EXP(Nulls.STRICT),
  LN(Nulls.STRICT),
  LOG10(Nulls.STRICT),
  POWER(Nulls.STRICT),
  SIN(Nulls.STRICT),
  COS(Nulls.STRICT),
  TAN(Nulls.STRICT),
  ASIN(Nulls.STRICT),
  ACOS(Nulls.STRICT),
  ATAN(Nulls.STRICT),
  ATAN2(Nulls.STRICT),

  LENGTH(Nulls.STRICT),
  OCTET_LENGTH(Nulls.STRICT),
  CONCAT(Nulls.STRICT),
  LOWER(Nulls.STRICT),
  UPPER(Nulls.STRICT),
  INITCAP(Nulls.STRICT),
  SUBSTR(Nulls.STRICT),
  LEFT(Nulls.STRICT),
  RIGHT(Nulls.STRICT),
  STRPOS(Nulls.STRICT),
  STARTS_WITH(Nulls.STRICT),
  REPLACE(Nulls.STRICT),
  TRANSLATE(Nulls.STRICT),
  BTRIM(Nulls.STRICT),
  LTRIM(Nulls.STRICT),
  RTRIM(Nulls.STRICT),
  LPAD(Nulls.STRICT),
  RPAD(Nulls.STRICT),
  REPEAT(Nulls.STRICT),
  REVERSE(Nulls.STRICT),
  SPLIT_PART(Nulls.STRICT),
  ASCII(Nulls.STRICT),
  CHR(Nulls.STRICT),
  MD5(Nulls.STRICT),
  /** A backslash escapes. */
  LIKE(Nulls.STRICT),
  /** Whether a regular expression matches anywhere in a text. */
  MATCHES(Nulls.STRICT),
  /** A text, a literal pattern and a literal group from 1. Null if that took no part in a match. */
  REGEXP_GROUP(Nulls.MAYBE),
  /** A text, then as literals a pattern, its replacement and whether to replace every match. */
  REGEXP_REPLACE(Nulls.STRICT),

  /** A constant interval, from literal months, days and microseconds. */
  INTERVAL(Nulls.STRICT),
  /** A date plus days, or a timestamp plus an interval. */
  SHIFT(Nulls.STRICT),
  /** A date, timestamp or instant, or null if that is infinite. */
  FINITE(Nulls.MAYBE),
  /** The days between two dates, or the interval between two timestamps. Both must be finite. */
  DIFFERENCE(Nulls.STRICT),
  AGE(Nulls.STRICT),
  MAKE_DATE(Nulls.STRICT),
  /** A literal unit, and a timestamp. */
  DATE_TRUNC(Nulls.STRICT),
  /**
   * A literal unit, and a date, timestamp or interval. As an int it fails on an infinite value, and
   * the epoch is in microseconds. A unit that counts years may be a float, which is then infinite.
   */
  DATE_PART(Nulls.STRICT),

  /** A timestamp as the instant that it is in the zone of some name, or the other way round. */
  AT_ZONE(Nulls.STRICT),

  /** The one value that stands for all that SQL counts as equal to this one. */
  CANONICAL(Nulls.STRICT),

  /** The text that a value is stored as, if its type {@link Type#isStoredAsText}. */
  STORED_TEXT(Nulls.STRICT),

  /** The value of the call's type that has this exact text. The caller vouches for the text. */
  RESTORE(Nulls.STRICT),

  /**
   * By a literal from 0 to 3: a numeric's whole part, its first 19 places, its next 19, and its
   * scale. The sums of the first three, and the greatest of the last, give a sum of numerics.
   */
  NUMERIC_PART(Nulls.STRICT),
  NUMERIC_OF_PARTS(Nulls.STRICT),

  ARRAY_OF(Nulls.NEVER),
  ARRAY_GET(Nulls.MAYBE),
  ARRAY_SLICE(Nulls.STRICT),
  CARDINALITY(Nulls.STRICT),
  ARRAY_CONCAT(Nulls.MAYBE),
  ARRAY_POSITION(Nulls.MAYBE),
  ARRAY_POSITIONS(Nulls.MAYBE),
  ARRAY_REMOVE(Nulls.MAYBE),
  ARRAY_REPLACE(Nulls.MAYBE),
  ARRAY_CONTAINS(Nulls.STRICT),
  ARRAY_OVERLAPS(Nulls.STRICT),

  /** An array, and as a literal whether it is to descend. Nulls are the greatest. */
  ARRAY_SORT(Nulls.STRICT),

  /** The first of the most frequent elements that are not null. */
  ARRAY_MODE(Nulls.MAYBE),
  ARRAY_TO_STRING(Nulls.STRICT),
  STRING_TO_ARRAY(Nulls.MAYBE),

  /** A text, and a literal pattern that cannot match the empty text. */
  REGEXP_SPLIT(Nulls.STRICT),
  /** The same two, and a literal group from 1. It gives an array of that group of each match. */
  REGEXP_ALL(Nulls.STRICT),

  /**
   * A text with a line for each position in some arrays, for an {@link Atom.Split} to make rows of.
   * A line has the position and then each array's element as its exact text, with tabs between.
   * There {@code \0} is null, and {@code \t}, {@code \n} and {@code \b} stand for a tab, a line
   * feed and a backslash. For no lines it is null.
   */
  ARRAY_LINES(Nulls.MAYBE),

  /** A value as {@code json}. Like {@link #CAST}, it takes an array element by element. */
  TO_JSON(Nulls.STRICT),
  JSON_TYPE(Nulls.STRICT),

  /** The member of a key, or the element at a position from 0. */
  JSON_GET(Nulls.MAYBE),
  JSON_PATH(Nulls.MAYBE),

  /** A string without its quotes, null for a null, and anything else as it prints. */
  JSON_TEXT(Nulls.MAYBE),

  /** An object's keys as an array, or null. */
  JSON_KEYS(Nulls.MAYBE),

  /** An object's or an array's values as an array, or null. */
  JSON_VALUES(Nulls.MAYBE),
  JSON_CONTAINS(Nulls.STRICT),
  JSON_HAS_ANY(Nulls.STRICT),
  JSON_HAS_ALL(Nulls.STRICT),
  JSON_CONCAT(Nulls.STRICT),

  /** Like the next two, it leaves anything but an object or an array as it is. */
  JSON_DELETE(Nulls.STRICT),
  JSON_DELETE_PATH(Nulls.STRICT),
  JSON_SET(Nulls.STRICT),
  JSON_STRIP_NULLS(Nulls.STRICT);

  /** When a function's result is null. */
  public enum Nulls {
    /** Exactly when an argument is. */
    STRICT,
    NEVER,
    /** By a rule of its own. */
    MAYBE
  }

  private final Nulls nulls;

  Function(Nulls nulls) {
    this.nulls = nulls;
  }

  public Nulls nulls() {
    return nulls;
  }

  /**
   * Whether a database takes this call's result from its machine: from the system's mathematics,
   * from its rules of time zones, or for a pattern in a column, which may ignore case, from its
   * locale.
   */
  public boolean dependsOnPlatform(Expr.Call call) {
    return switch (this) {
      case CBRT, EXP, LN, LOG10, POWER, SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2 -> true;
      case MATCHES -> !(call.arguments().get(1) instanceof Expr.Literal);
      case AT_ZONE -> !call.arguments().get(1).equals(Expr.of(Type.UTC));
      default -> zones(call).findAny().isPresent();
    };
  }

  /** The zones other than UTC whose rules a call follows, unless a column names them. */
  public Stream<String> zones(Expr.Call call) {
    Stream<String> named =
        switch (this) {
          case AT_ZONE ->
              Stream.ofNullable(Literals.value(call.arguments().get(1))).map(String::valueOf);
          case CAST, TO_JSON ->
              Stream.of(call.type(), call.arguments().get(0).type())
                  .map(Type::element)
                  .filter(type -> type.kind() == Type.Kind.TIMESTAMPTZ)
                  .map(Type::name);
          default -> Stream.empty();
        };
    return named.filter(zone -> !zone.equals(Type.UTC));
  }

  /** Whether this call can fail on arguments that did not. */
  public boolean canFail(Expr.Call call) {
    return Hazards.canFail(call);
  }
}
