package dev.consort.project.pool;

import java.util.List;
import java.util.Locale;

/**
 * How one of the results behind an answer was obtained.
 *
 * @param id follows from the result's definition, and starts with {@code #}
 * @param reads the relations and the other results that it was obtained from
 */
public record Stage(String id, String kind, Way way, List<String> reads, long rows) {
  /** From the dearest to the cheapest. */
  public enum Way {
    /** Computed with its filters turned into keys, to serve its like as well. */
    WIDENED,
    /** Computed as it was written. */
    COMPUTED,
    /** Computed from other views, summaries or entries than it names. */
    REWRITTEN,
    /** Taken from the pool, and brought up to date. */
    MAINTAINED,
    /** Taken from the pool as it was. */
    REUSED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
