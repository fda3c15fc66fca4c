package dev.consort.project.peers;

import dev.consort.project.trust.NaiveKeys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Three peers' programs and data, evaluated all together and from scratch. Each has a source {@code
 * s} and relations {@code p} and {@code q}, here under their qualified names.
 */
final class NetworkModel implements NaiveKeys.Policy {
  static final List<String> PEERS = List.of("a", "b", "c");

  /**
   * A join of two relations, a copy of the first, or that copy unless a source has the same row.
   */
  record Rule(String label, String head, String first, String second, boolean negates) {}

  record Distrust(String relation, boolean ofPeer, String ground, long least) {}

  record Row(String relation, List<Long> pair) {}

  private record Tree(Row row, Set<String> grounds) {}

  final List<Rule> rules = new ArrayList<>();
  final List<Row> data = new ArrayList<>();
  final List<Distrust> distrusts = new ArrayList<>();
  final Map<String, String> shuns = new TreeMap<>();
  final Set<Row> accepted = new LinkedHashSet<>();
  final Set<Row> rejected = new LinkedHashSet<>();
  final Set<String> keyed = new TreeSet<>();

  /** By peer, and by each relation that has a preference of its own. */
  final Map<String, List<String>> preferred = new TreeMap<>();

  /** By peer, as of the last evaluation. */
  final Map<String, Long> openConflicts = new TreeMap<>();

  /** Each is a tree and then its premises. */
  private final Set<List<Tree>> derivations = new HashSet<>();

  static String author(String name) {
    return name.substring(0, 1);
  }

  /** Each source holds the data of a provider of its own. */
  static String provider(String peer) {
    return "of_" + peer;
  }

  Map<String, List<String>> evaluate() {
    Set<Tree> trees = new HashSet<>();
    data.forEach(
        row -> add(trees, row, Set.of(author(row.relation()), provider(author(row.relation())))));
    accepted.forEach(row -> trees.add(new Tree(row, Set.of(author(row.relation())))));
    openConflicts.clear();
    for (Set<String> cycle : cycles()) {
      derivations.clear();
      trees.stream()
          .filter(tree -> cycle.contains(tree.row().relation()))
          .forEach(tree -> derivations.add(List.of(tree)));
      for (int before = -1; before < trees.size(); ) {
        before = trees.size();
        rules.stream()
            .filter(rule -> cycle.contains(rule.head()))
            .forEach(rule -> fire(rule, trees));
      }
      settle(cycle, trees);
    }
    Map<String, List<String>> rows = new TreeMap<>();
    for (String peer : PEERS) {
      for (String name : List.of(peer + ".p", peer + ".q")) {
        rows.put(
            name,
            trees.stream()
                .map(Tree::row)
                .filter(row -> row.relation().equals(name))
                .map(row -> row.pair().toString())
                .distinct()
                .sorted()
                .toList());
      }
    }
    return rows;
  }

  /** The sets of relations that read each other, each after all that it reads. */
  private List<Set<String>> cycles() {
    return PEERS.stream()
        .flatMap(peer -> Stream.of(peer + ".p", peer + ".q"))
        .sorted(Comparator.comparing(name -> upstream(name).size()))
        .map(
            name ->
                upstream(name).stream()
                    .filter(other -> upstream(other).contains(name))
                    .collect(Collectors.toSet()))
        .distinct()
        .toList();
  }

  private Set<String> upstream(String relation) {
    Set<String> found = new HashSet<>(Set.of(relation));
    for (int before = 0; before < found.size(); ) {
      before = found.size();
      for (Rule rule : rules) {
        if (found.contains(rule.head())) {
          Stream.of(rule.first(), rule.second()).filter(Objects::nonNull).forEach(found::add);
        }
      }
    }
    return found;
  }

  private void settle(Set<String> cycle, Set<Tree> trees) {
    NaiveKeys keys = new NaiveKeys(this);
    for (List<Tree> each : derivations) {
      keys.derive(
          claim(each.get(0)),
          each.stream()
              .skip(1)
              .filter(tree -> cycle.contains(tree.row().relation()))
              .map(NetworkModel::claim)
              .toList());
    }
    keys.solve();
    trees.removeIf(tree -> cycle.contains(tree.row().relation()) && !keys.isPresent(claim(tree)));
    PEERS.forEach(
        peer ->
            openConflicts.merge(
                peer, keys.openConflicts(name -> author(name).equals(peer)), Long::sum));
  }

  private static NaiveKeys.Claim claim(Tree tree) {
    return new NaiveKeys.Claim(tree.row().relation(), tree.row().pair(), tree.grounds());
  }

  @Override
  public List<Integer> keys(String relation) {
    return keyed.contains(relation) ? List.of(0) : List.of();
  }

  @Override
  public boolean isAccepted(NaiveKeys.Claim claim) {
    return accepted.contains(new Row(claim.relation(), claim.pair()));
  }

  @Override
  public int rank(String relation, String peer) {
    int position =
        preferred
            .getOrDefault(relation, preferred.getOrDefault(author(relation), List.of()))
            .indexOf(peer);
    return peer.equals(author(relation)) ? 100 : position < 0 ? 0 : 50 - position;
  }

  @Override
  public boolean isPeer(String ground) {
    return !ground.contains(".");
  }

  private void fire(Rule rule, Set<Tree> trees) {
    String author = author(rule.head());
    List<Tree> seconds = read(rule.second(), author, trees);
    for (Tree first : read(rule.first(), author, trees)) {
      Set<String> grounds = new HashSet<>(first.grounds());
      grounds.addAll(List.of(author, rule.label()));
      List<Long> pair = first.row().pair();
      if (rule.second() != null && !rule.negates()) {
        for (Tree second : seconds) {
          if (pair.get(1).equals(second.row().pair().get(0))) {
            Set<String> both =
                Stream.concat(grounds.stream(), second.grounds().stream())
                    .collect(Collectors.toSet());
            add(
                trees,
                new Row(rule.head(), List.of(pair.get(0), second.row().pair().get(1))),
                both,
                first,
                second);
          }
        }
      } else if (seconds.stream().noneMatch(second -> second.row().pair().equals(pair))) {
        add(trees, new Row(rule.head(), pair), grounds, first);
      }
    }
  }

  private List<Tree> read(String relation, String reader, Set<Tree> trees) {
    return trees.stream()
        .filter(
            tree ->
                tree.row().relation().equals(relation)
                    && !tree.grounds().contains(shuns.getOrDefault(reader, "")))
        .toList();
  }

  private void add(Set<Tree> trees, Row row, Set<String> grounds, Tree... premises) {
    boolean barred =
        distrusts.stream()
            .anyMatch(
                each ->
                    each.relation().equals(row.relation())
                        && grounds.contains(each.ground())
                        && row.pair().get(1) >= each.least());
    if (!barred && !rejected.contains(row)) {
      trees.add(new Tree(row, grounds));
      derivations.add(
          Stream.concat(Stream.of(new Tree(row, grounds)), Stream.of(premises)).toList());
    }
  }

  /** What one peer writes. */
  String program(String peer) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                "source s(x: int, y: int) by " + provider(peer) + ".",
                "relation p(x: int, y: int). relation q(x: int, y: int).",
                "share s. share p. share q."));
    PEERS.stream()
        .filter(other -> !other.equals(peer))
        .forEach(other -> lines.add("peer " + other + "."));
    for (Rule rule : rules) {
      String body =
          rule.second() == null
              ? "%2$s(X, Z)"
              : rule.negates() ? "%2$s(X, Z), !%3$s(X, Z)" : "%2$s(X, Y), %3$s(Y, Z)";
      if (author(rule.head()).equals(peer)) {
        lines.add(
            "["
                + rule.label()
                + "] "
                + ("%1$s(X, Z) :- " + body + ".")
                    .formatted(rule.head(), rule.first(), rule.second()));
      }
    }
    distrusts.stream()
        .filter(each -> author(each.relation()).equals(peer))
        .forEach(
            each ->
                lines.add(
                    "distrust "
                        + each.relation()
                        + "(_, Y) "
                        + (each.ofPeer() ? "from " : "via ")
                        + each.ground()
                        + " if Y >= "
                        + each.least()
                        + "."));
    Optional.ofNullable(shuns.get(peer)).ifPresent(other -> lines.add("distrust " + other + "."));
    keyed.stream()
        .filter(name -> author(name).equals(peer))
        .forEach(name -> lines.add("key " + name + "(x)."));
    // A peer's name is known only once a source is by it.
    PEERS.forEach(
        other -> lines.add("source by_%s(x: int) by %s.".formatted(other, provider(other))));
    preferred.forEach(
        (subject, order) -> {
          if (author(subject).equals(peer)) {
            lines.add(
                "prefer "
                    + String.join(" > ", order)
                    + (subject.equals(peer) ? "" : " for " + subject)
                    + ".");
          }
        });
    for (Set<Row> decided : List.of(accepted, rejected)) {
      decided.stream()
          .filter(row -> author(row.relation()).equals(peer))
          .forEach(
              row ->
                  lines.add(
                      (accepted.contains(row) ? "accept " : "reject ")
                          + row.relation()
                          + "("
                          + row.pair().get(0)
                          + ", "
                          + row.pair().get(1)
                          + ")."));
    }
    return String.join("\n", lines).replaceAll("\\b" + peer + "\\.(?=[a-z])", "");
  }
}
