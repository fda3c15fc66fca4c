package dev.consort.algebra.errors;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a misspelt one was meant to be. */
public final class Spelling {
  private static final int LONGEST_COMPARED = 200;

  private Spelling() {}

  /** {@code did you mean `name`?} for {@link Problem#withHelp}, or the empty text. */
  public static String didYouMean(String written, Collection<String> candidates) {
    return didYouMean(written, candidates, "");
  }

  /** The same, with another help for when no candidate is close. */
  public static String didYouMean(String written, Collection<String> candidates, String otherwise) {
    return closest(written, candidates)
        .map(name -> "did you mean `" + name + "`?")
        .orElse(otherwise);
  }

  /**
   * The candidate that the fewest slips explain, case aside, if about one slip in three letters
   * does. Ties go to the first in alphabetical order.
   */
  public static Optional<String> closest(String written, Collection<String> candidates) {
    if (written.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    String wanted = written.toLowerCase(Locale.ROOT);
    String best = null;
    int fewest = Math.max(1, wanted.length() / 3);
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - wanted.length()) <= fewest) {
        int slips = slips(wanted, candidate.toLowerCase(Locale.ROOT));
        boolean better =
            slips < fewest || (slips == fewest && (best == null || candidate.compareTo(best) < 0));
        // Any one letter is a single slip away from any other.
        if (better && slips < Math.max(wanted.length(), candidate.length())) {
          best = candidate;
          fewest = slips;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Counts letters added, dropped, replaced, or swapped with a neighbour. */
  private static int slips(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replaced = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }
}
