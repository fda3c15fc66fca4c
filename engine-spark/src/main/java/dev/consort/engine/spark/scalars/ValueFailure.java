package dev.consort.engine.spark.scalars;

/** An expression failed on a value, for a reason that every engine words alike. */
public final class ValueFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  ValueFailure(String reason) {
    super(reason, null, false, false);
  }

  static void when(boolean fails, String reason) {
    if (fails) {
      throw new ValueFailure(reason);
    }
  }
}
