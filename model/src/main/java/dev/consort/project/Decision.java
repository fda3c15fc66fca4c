package dev.consort.project;

import dev.consort.algebra.program.Attribution;
import java.util.Locale;

/**
 * A curator's word on a row.
 *
 * @param row as a rule file would write it, such as {@code species("Pan", _)}. A row to accept has
 *     no wildcard
 * @param attribution where it names no author or no time, the write's own are recorded
 */
public record Decision(Verdict verdict, String row, Attribution attribution) {
  /** What is said. */
  public enum Verdict {
    /** True here, whatever else says. */
    ACCEPT,
    /** False here, and nothing is derived from it. */
    REJECT,
    /**
     * Withdraws the decision on exactly this row or pattern or, if there is none, all that the
     * pattern covers.
     */
    FORGET;

    /** As commands and rule files write it. */
    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Decision(Verdict verdict, String row) {
    this(verdict, row, Attribution.NONE);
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

  public Decision because(String reason) {
    return new Decision(
        verdict, row, new Attribution(attribution.author(), attribution.time(), reason));
  }

  public Decision by(String author) {
    return new Decision(
        verdict, row, new Attribution(author, attribution.time(), attribution.reason()));
  }
}
