package dev.consort.project;

import dev.consort.algebra.errors.Problem;
import java.util.List;

/**
 * What is wrong with a served project now. Each list is empty if nothing is.
 *
 * @param fileFailure why the saved files cannot be synced
 * @param outage why the project's own database cannot be read
 */
public record Health(
    List<Status.Stalled> stalled, List<Problem> fileFailure, List<Problem> outage) {
  public static final Health OK = new Health(List.of(), List.of(), List.of());

  /** {@code ok}, {@code stalled} or {@code down}. */
  public String word() {
    if (!outage.isEmpty()) {
      return "down";
    }
    return equals(OK) ? "ok" : "stalled";
  }
}
