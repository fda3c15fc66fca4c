package dev.consort.algebra;

/** The scalar functions of both languages. Each means what it means in PostgreSQL. */
public enum Function {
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
  LENGTH(Nulls.STRICT),
  ADD(Nulls.STRICT);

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

  /** Whether this call can fail on arguments that did not. */
  boolean canFail(Expr.Call call) {
    return call.function() == ADD;
  }
}
