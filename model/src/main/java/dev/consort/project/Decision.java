package dev.consort.project;

/**
 * A curator's word on a row.
 *
 * @param row as a rule file would write it, such as {@code species("Pan", _)}. A row to accept has
 *     no wildcard
 */
public record Decision(Verdict verdict, String row) {
  /** What is said. */
  public enum Verdict {
    /** True here, whatever else says. */
    ACCEPT,
    /** False here, and nothing is derived from it. */
    REJECT,
    /** Withdraws the earlier decision on exactly this row or pattern. */
    FORGET
  }

  public static Decision accept(String row) {
    return new Decision(Verdict.ACCEPT, row);
  }

  public static Decision reject(String row) {
    return new Decision(Verdict.REJECT, row);
  }

  public static Decision forget(String row) {
    return new Decision(Verdict.FORGET, row);
  }
}
