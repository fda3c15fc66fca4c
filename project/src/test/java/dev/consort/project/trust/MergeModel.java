package dev.consort.project.trust;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One relation of four columns that three peers fill in part, evaluated by the definitions: the
 * candidates of a key merge if they can, and are ranked if they cannot. A cell is null, a number,
 * or the text of an unknown.
 */
final class MergeModel {
  static final List<String> PEERS = List.of("a", "b", "c");
  static final List<String> COLUMNS = List.of("k", "x", "y", "z");

  /** A source whose rows have an unknown in place of their {@code y}. */
  static final String GUESSES = "g";

  record Given(String source, List<Object> row) {}

  final List<Given> data = new ArrayList<>();
  final List<List<Integer>> keys = new ArrayList<>();
  final List<List<Object>> accepted = new ArrayList<>();
  final List<List<Object>> rejected = new ArrayList<>();
  final List<String> preferred = new ArrayList<>();

  /** Whether the relation is copied, and copied back, which must change nothing. */
  boolean isOnCycle;

  /** Per row, the peers of each of its derivations. */
  final Map<List<Object>, Set<Set<String>>> candidates = new HashMap<>();

  final Map<List<Object>, Set<Set<String>>> present = new HashMap<>();

  /** The parts of each merged row, rejected or not, that is no candidate. */
  final Map<List<Object>, Set<List<Object>>> made = new HashMap<>();

  /** How many source rows give each candidate. */
  final Map<List<Object>, Long> copies = new HashMap<>();

  long conflicts;
  long openConflicts;

  String program() {
    List<String> lines = new ArrayList<>();
    String columns = "(k: int, x: int, y: int, z: int)";
    for (String peer : PEERS) {
      lines.add("source %s%s by %1$s. r(K, X, Y, Z) :- %1$s(K, X, Y, Z).".formatted(peer, columns));
    }
    lines.add("source g" + columns + " by c. [guess] exists Y: r(K, X, Y, Z) :- g(K, X, _, Z).");
    lines.add("relation r" + columns + ". relation wary" + columns + ".");
    lines.add(
        "wary(K, X, Y, Z) :- r(K, X, Y, Z). distrust wary from b. distrust wary(_, X, _, _) from c if X = 1.");
    if (isOnCycle) {
      lines.add(
          "relation back"
              + columns
              + ". back(K, X, Y, Z) :- r(K, X, Y, Z). r(K, X, Y, Z) :- back(K, X, Y, Z).");
    }
    keys.forEach(
        key ->
            lines.add(
                key.stream().map(COLUMNS::get).collect(Collectors.joining(", ", "key r(", ")."))));
    lines.add("prefer " + String.join(" > ", preferred) + " for r.");
    return String.join("\n", lines);
  }

  void evaluate() {
    candidates.clear();
    copies.clear();
    for (Given each : data) {
      List<Object> row = new ArrayList<>(each.row());
      boolean isGuess = each.source().equals(GUESSES);
      if (isGuess) {
        row.set(2, "unknown(\"guess.1(%s,%s,%s)\")".formatted(row.get(0), row.get(1), row.get(3)));
      }
      if (!rejected.contains(row)) {
        copies.merge(row, 1L, Long::sum);
        candidates
            .computeIfAbsent(row, unused -> new HashSet<>())
            .add(Set.of(isGuess ? "c" : each.source()));
      }
    }
    accepted.forEach(
        row -> candidates.computeIfAbsent(row, unused -> new HashSet<>()).add(Set.of()));

    Map<Set<List<Object>>, List<Object>> merges = merges();
    Set<List<Object>> unmerged = new HashSet<>(candidates.keySet());
    merges.keySet().forEach(unmerged::removeAll);
    present.clear();
    unmerged.forEach(row -> present.put(row, candidates.get(row)));
    conflicts = 0;
    openConflicts = 0;
    keys.forEach(key -> groups(unmerged, key).forEach(group -> settle(group, key)));
    made.clear();
    merges.forEach(
        (parts, row) -> {
          if (!parts.contains(row)) {
            made.put(row, parts);
          }
          if (!rejected.contains(row)) {
            present.put(
                row, parts.contains(row) ? candidates.get(row) : oneDerivationOfEach(parts));
          }
        });
  }

  /** The rows of {@code wary}. */
  Stream<List<Object>> trusted() {
    return present.keySet().stream()
        .filter(
            row ->
                present.get(row).stream()
                    .anyMatch(
                        peers ->
                            !peers.contains("b")
                                && !(peers.contains("c") && Long.valueOf(1).equals(row.get(1)))));
  }

  boolean share(List<Object> one, List<Object> other, List<Integer> key) {
    return key.stream()
        .allMatch(column -> one.get(column) != null && one.get(column).equals(other.get(column)));
  }

  private Map<Set<List<Object>>, List<Object>> merges() {
    record Proposal(List<Integer> key, Set<List<Object>> parts, List<Object> row) {}
    List<Proposal> proposals = new ArrayList<>();
    for (List<Integer> key : keys) {
      for (Set<List<Object>> group : groups(candidates.keySet(), key)) {
        if (Collections.disjoint(group, accepted)) {
          merge(group).ifPresent(row -> proposals.add(new Proposal(key, group, row)));
        }
      }
    }
    List<List<Object>> others =
        Stream.concat(candidates.keySet().stream(), proposals.stream().map(Proposal::row)).toList();
    return proposals.stream()
        .filter(
            each ->
                others.stream()
                    .noneMatch(
                        other ->
                            !share(each.row(), other, each.key())
                                && keys.stream().anyMatch(key -> share(each.row(), other, key))))
        .collect(Collectors.toMap(Proposal::parts, Proposal::row, (one, same) -> one));
  }

  private static Optional<List<Object>> merge(Set<List<Object>> parts) {
    List<Object> row = new ArrayList<>();
    for (int column = 0; column < COLUMNS.size(); column++) {
      Set<Object> values = new HashSet<>();
      TreeSet<String> unknowns = new TreeSet<>();
      for (List<Object> part : parts) {
        if (part.get(column) instanceof String unknown) {
          unknowns.add(unknown);
        } else if (part.get(column) != null) {
          values.add(part.get(column));
        }
      }
      if (values.size() > 1) {
        return Optional.empty();
      }
      row.add(values.isEmpty() ? unknowns.pollFirst() : values.iterator().next());
    }
    return Optional.of(row);
  }

  private Set<Set<String>> oneDerivationOfEach(Set<List<Object>> parts) {
    Set<Set<String>> chosen = Set.of(Set.of());
    for (List<Object> part : parts) {
      chosen =
          chosen.stream()
              .flatMap(
                  left ->
                      candidates.get(part).stream()
                          .map(
                              right ->
                                  Stream.concat(left.stream(), right.stream())
                                      .collect(Collectors.toSet())))
              .collect(Collectors.toSet());
    }
    return chosen;
  }

  private void settle(Set<List<Object>> group, List<Integer> key) {
    Map<List<Object>, Integer> scores = new HashMap<>();
    for (List<Object> row : group) {
      boolean yields = group.stream().anyMatch(other -> isFuller(other, row) && !key.contains(2));
      scores.put(
          row,
          accepted.contains(row)
              ? 100
              : yields
                  ? -1
                  : candidates.get(row).stream()
                      .flatMap(Set::stream)
                      .mapToInt(this::rank)
                      .max()
                      .orElseThrow());
    }
    int best = Collections.max(scores.values());
    boolean isOpen = Collections.frequency(scores.values(), best) > 1;
    group.stream().filter(row -> isOpen || scores.get(row) < best).forEach(present::remove);
    conflicts++;
    openConflicts += isOpen ? 1 : 0;
  }

  private static boolean isFuller(List<Object> fuller, List<Object> row) {
    return row.get(2) instanceof String
        && fuller.get(2) instanceof Long
        && Stream.of(0, 1, 3)
            .allMatch(column -> Objects.equals(row.get(column), fuller.get(column)));
  }

  private int rank(String peer) {
    return preferred.contains(peer) ? 50 - preferred.indexOf(peer) : 0;
  }

  /** Of two rows or more. */
  private Set<Set<List<Object>>> groups(Set<List<Object>> rows, List<Integer> key) {
    return rows.stream()
        .map(
            row ->
                rows.stream().filter(other -> share(row, other, key)).collect(Collectors.toSet()))
        .filter(group -> group.size() > 1)
        .collect(Collectors.toSet());
  }
}
