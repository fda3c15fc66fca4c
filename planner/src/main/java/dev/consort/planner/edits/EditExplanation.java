package dev.consort.planner.edits;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a planner made of an edit.
 *
 * @param edits the rules that went, after a minus, and those that came, after a plus
 * @param rewriting the best plan over stored results, as rules; none if there was no such plan
 * @param searches for each search, how far it went and why it stopped
 */
public record EditExplanation(List<String> edits, List<String> rewriting, List<String> searches) {
  public static final EditExplanation NONE = new EditExplanation(List.of(), List.of(), List.of());

  public EditExplanation and(EditExplanation other) {
    return new EditExplanation(
        both(edits, other.edits), both(rewriting, other.rewriting), both(searches, other.searches));
  }

  private static List<String> both(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
