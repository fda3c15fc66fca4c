package dev.consort.project;

import java.util.List;
import java.util.stream.Stream;

/**
 * How the statements about one relation differ between two programs, as their author wrote them.
 *
 * @param name in lower case, or the empty text for what is about no one relation: {@code prefer},
 *     {@code peer}, the distrust of a whole peer, and SQL functions
 * @param removed whole statements, decisions included. One that was edited is in both lists
 */
public record DefinitionEdit(
    String name, Plan.Edit edit, List<String> removed, List<String> added) {
  /** Each statement after its sign. */
  public List<String> signed() {
    return Stream.concat(
            removed.stream().map(text -> "- " + text), added.stream().map(text -> "+ " + text))
        .toList();
  }
}
