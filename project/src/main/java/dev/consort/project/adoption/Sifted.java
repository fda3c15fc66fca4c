package dev.consort.project.adoption;

import dev.consort.algebra.program.Program;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Candidates that have been compiled, by their identities.
 *
 * @param fresh as they were proposed
 * @param wanted what was asked for. The others are there only for those
 * @param kept those that compile, as the user has edited them
 * @param reasons why each of the others does not
 * @param tables those that come from a database, if there is one
 */
record Sifted(
    Map<String, Candidate> fresh,
    Collection<String> wanted,
    Map<String, Candidate> kept,
    Map<String, String> reasons,
    Program program,
    @Nullable DatabaseCandidates tables) {
  /** What is to be written. */
  List<Candidate> taken() {
    Set<String> needed = under(wanted);
    return kept.values().stream()
        .filter(each -> needed.contains(each.identity()))
        .sorted(Comparator.comparing(Candidate::kind).thenComparing(Candidate::name))
        .toList();
  }

  List<AdoptionReport.LeftOut> leftOut(boolean wereNamed) {
    List<AdoptionReport.LeftOut> leftOut = new ArrayList<>();
    for (String identity : wanted) {
      String reason = reasons.get(identity);
      if (reason != null) {
        leftOut.add(
            new AdoptionReport.LeftOut(
                Objects.requireNonNull(fresh.get(identity)).origin(), reason, wereNamed));
      }
    }
    return leftOut;
  }

  /** Those of some candidates that are kept, and all that they need. */
  Set<String> under(Collection<String> identities) {
    Set<String> found = new HashSet<>();
    for (Deque<String> next = new ArrayDeque<>(identities); !next.isEmpty(); ) {
      Candidate candidate = kept.get(next.remove());
      if (candidate != null && found.add(candidate.identity())) {
        next.addAll(candidate.needs());
      }
    }
    return found;
  }
}
