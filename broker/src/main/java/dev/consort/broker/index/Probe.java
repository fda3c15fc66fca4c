package dev.consort.broker.index;

import dev.consort.broker.paths.PathState;
import dev.consort.broker.values.Builtin;
import org.jspecify.annotations.Nullable;

/**
 * One way of reading the nodes of a path. Conditions with the same probe share an index.
 *
 * @param rewrite a function that the query applies to each value first
 * @param onePer the query fails if a node of this path holds several values, and must get to do so
 */
public record Probe(
    PathState path, Reading reading, @Nullable Builtin rewrite, @Nullable PathState onePer) {

  /** What a probe looks at. */
  public enum Reading {
    PRESENCE,
    TEXT,
    NUMBER,
    /** Seconds since 1970, in the date or dateTime that the rewrite reads. */
    MOMENT,
    SUBSTRINGS
  }

  public static Probe presence(PathState path) {
    return new Probe(path, Reading.PRESENCE, null, null);
  }
}
