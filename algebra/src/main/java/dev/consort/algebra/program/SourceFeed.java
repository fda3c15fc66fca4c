package dev.consort.algebra.program;

import dev.consort.algebra.errors.Place;
import java.util.List;

/** Where a source node's rows come from. */
public sealed interface SourceFeed {
  /** From users' changes. The database holds the only copy. */
  record Kept() implements SourceFeed {}

  /** From a peer's publications. */
  record Published() implements SourceFeed {}

  /** From the facts written in the program. */
  record Written() implements SourceFeed {}

  /**
   * From outside the project's state: {@code from "…"} or {@code from table "…"}.
   *
   * @param location a path, a glob, a URL or a table's name
   * @param selectors per column, its {@code at "…"}, or the empty text
   * @param place where the location is written
   */
  record External(
      Kind kind, String location, List<String> selectors, List<Option> options, Place place)
      implements SourceFeed {}

  /** What an external location names. */
  enum Kind {
    FILES,
    TABLE
  }

  /** One entry of {@code with (…)}: its name in lower case, and its value as text. */
  record Option(String name, String value, Place place) {}
}
