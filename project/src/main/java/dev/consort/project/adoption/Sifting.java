package dev.consort.project.adoption;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tries candidates, and leaves out each whose file has a problem, with all that need it, until the
 * rest pass.
 */
final class Sifting {
  private record Spot(String identity, String extra) {}

  private final Map<String, Candidate> kept = new LinkedHashMap<>();
  private final Map<String, Candidate> all = new HashMap<>();
  private final Map<String, String> reasons = new LinkedHashMap<>();

  Sifting(Collection<Candidate> candidates) {
    candidates.forEach(each -> all.put(each.identity(), each));
    candidates.forEach(each -> kept.put(each.identity(), each));
    candidates.stream()
        .filter(each -> !each.refusal().isEmpty())
        .forEach(each -> drop(each.identity(), each.refusal()));
  }

  /** By identity. */
  Map<String, Candidate> kept() {
    return kept;
  }

  /** By identity, why each of the others is left out. */
  Map<String, String> reasons() {
    return reasons;
  }

  /**
   * Runs a trial until it passes. Each extra statement is a file of its own, so that it can fail
   * alone. A failure that is no candidate's is thrown.
   */
  <T> T until(java.util.function.Function<List<ProgramFile>, T> trial) {
    while (true) {
      List<ProgramFile> files = new ArrayList<>();
      Map<String, Spot> places = new HashMap<>();
      for (Candidate each : kept.values()) {
        files.add(new ProgramFile(each.path(), each.text()));
        places.put(each.path(), new Spot(each.identity(), ""));
        each.extras()
            .forEach(
                (what, statement) -> {
                  String path = "extras/" + files.size() + ".sql";
                  files.add(new ProgramFile(path, statement));
                  places.put(path, new Spot(each.identity(), what));
                });
      }
      try {
        return trial.apply(files);
      } catch (ConsortException failure) {
        if (!blame(failure.problems(), places)) {
          throw failure;
        }
      }
    }
  }

  /** Gives whether anything was left out. A definition's own problems come before its extras'. */
  private boolean blame(List<Problem> problems, Map<String, Spot> places) {
    Map<Spot, String> faults = new LinkedHashMap<>();
    for (Problem problem : problems) {
      Stream.concat(Stream.of(problem.place()), problem.notes().stream().map(Problem.Note::place))
          .map(place -> places.get(place.file()))
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(place -> faults.putIfAbsent(place, problem.message()));
    }
    // What only reads a faulty definition is left out for that, and not for its own symptom.
    Set<String> faulty =
        faults.keySet().stream()
            .filter(place -> place.extra().isEmpty())
            .map(Spot::identity)
            .collect(Collectors.toSet());
    faults.forEach(
        (place, message) -> {
          Candidate owner = kept.get(place.identity());
          if (owner != null && faulty.isEmpty()) {
            kept.put(owner.identity(), owner.without(place.extra(), message));
          } else if (owner != null
              && place.extra().isEmpty()
              && owner.needs().stream()
                  .noneMatch(need -> faulty.contains(need) && !need.equals(owner.identity()))) {
            drop(owner.identity(), message);
          }
        });
    if (!faulty.isEmpty() && kept.keySet().containsAll(faulty)) {
      // They need each other.
      faults.forEach((place, message) -> drop(place.identity(), message));
    }
    return !faults.isEmpty();
  }

  void drop(String identity, String reason) {
    if (kept.remove(identity) == null) {
      return;
    }
    reasons.put(identity, reason);
    Candidate dropped = Objects.requireNonNull(all.get(identity));
    boolean isListed = dropped.kind().compareTo(Candidate.Kind.VIEW) >= 0;
    String consequence =
        "it needs " + dropped.origin() + (isListed ? ", which is left out" : ": " + reason);
    for (Candidate other : List.copyOf(kept.values())) {
      if (other.needs().contains(identity)) {
        drop(other.identity(), consequence);
      }
    }
  }
}
