package dev.consort.algebra;

/**
 * The scalar functions that engines evaluate. Each means what it means in PostgreSQL. What users
 * write resolves to these through {@code Functions}, which also gives the arguments their types.
 */
public enum Function {
  /** Like {@link #OR}, it stops at the first argument that decides it. */
  AND(Nulls.MAYBE),
  OR(Nulls.MAYBE),
  NOT(Nulls.STRICT),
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

  ADD(Nulls.STRICT),
  SUBTRACT(Nulls.STRICT),
  MULTIPLY(Nulls.STRICT),
  DIVIDE(Nulls.STRICT),
  MODULO(Nulls.STRICT),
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
  /** The days between two dates, or the interval between two timestamps. */
  DIFFERENCE(Nulls.STRICT),
  AGE(Nulls.STRICT),
  MAKE_DATE(Nulls.STRICT),
  /** A literal unit, and a timestamp. */
  DATE_TRUNC(Nulls.STRICT),
  /** A literal unit, and a date, timestamp or interval. An int: the epoch is in microseconds. */
  DATE_PART(Nulls.STRICT);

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
   * Whether a database takes this call's result from its machine: from the system's mathematics, or
   * for a pattern in a column, which may ignore case, from its locale.
   */
  public boolean dependsOnPlatform(Expr.Call call) {
    return switch (this) {
      case CBRT, EXP, LN, LOG10, POWER, SIN, COS, TAN, ASIN, ACOS, ATAN, ATAN2 -> true;
      case MATCHES -> !(call.arguments().get(1) instanceof Expr.Literal);
      default -> false;
    };
  }

  /** Whether this call can fail on arguments that did not. */
  public boolean canFail(Expr.Call call) {
    return Hazards.canFail(call);
  }
}
