package dev.consort.project.trust;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A program over pairs of small numbers, and what it means by the definitions alone: every set of
 * grounds that a row's clean trees rest on is listed, and keys are left to {@link NaiveKeys}.
 */
final class TrustModel implements NaiveKeys.Policy {
  static final String SELF = "local";
  static final Map<String, String> SOURCES =
      new TreeMap<>(Map.of("sa", "alice", "sb", "bob", "sc", "cat", "sd", "dan", "so", SELF));
  static final String VIEW = "v";

  /** In order of evaluation. The names of one level may read each other. */
  static final List<List<String>> LEVELS = List.of(List.of("p", "q"), List.of("r"));

  enum Shape {
    COPY("%s(X, Y) :- %s(X, Y)"),
    SWAP("%s(Y, X) :- %s(X, Y)"),
    JOIN("%s(X, Z) :- %s(X, Y), %s(Y, Z)"),
    UNLESS("%s(X, Y) :- %s(X, Y), !%s(Y, _)");

    final String text;

    Shape(String text) {
      this.text = text;
    }
  }

  record Pair(Long x, Long y) {
    @Override
    public String toString() {
      return "(" + x + ", " + y + ")";
    }
  }

  record Rule(String label, Shape shape, String head, String first, String second) {
    List<String> positive() {
      return shape == Shape.JOIN ? List.of(first, second) : List.of(first);
    }
  }

  /** Bars rows whose second value is at least {@code least}, or all rows if that is null. */
  record Distrust(String relation, boolean ofPeer, String ground, Long least) {}

  record Rejection(String relation, Pair row, boolean anySecond) {
    boolean matches(String name, Pair other) {
      return relation.equals(name)
          && Objects.equals(row.x(), other.x())
          && (anySecond || Objects.equals(row.y(), other.y()));
    }
  }

  record Row(String relation, Pair pair) {}

  /** The clean trees of a row that rest on the same grounds. */
  record Trees(Row row, Set<String> grounds) {}

  /** One way to make clean trees of others: by a rule, or by an input of the view. */
  record Inference(String label, Trees result, List<Trees> premises) {}

  /** All that the last evaluation used. */
  final Set<Inference> inferences = new HashSet<>();

  final List<Rule> rules = new ArrayList<>();
  final List<Row> data = new ArrayList<>();
  final List<Distrust> distrusts = new ArrayList<>();
  final Set<String> shunned = new TreeSet<>();
  final List<Rejection> rejections = new ArrayList<>();
  final List<Row> accepted = new ArrayList<>();
  final Set<String> keyed = new TreeSet<>();
  final List<String> preferred = new ArrayList<>();
  final List<String> viewInputs = new ArrayList<>();

  private Map<String, Map<Pair, Set<Set<String>>>> trees;
  private Map<String, List<Pair>> shown;
  long openConflicts;

  Map<String, List<String>> evaluate() {
    trees = new HashMap<>();
    shown = new TreeMap<>();
    openConflicts = 0;
    inferences.clear();
    SOURCES.keySet().forEach(this::source);
    level(LEVELS.get(0));
    view();
    level(LEVELS.get(1));
    Map<String, List<String>> facts = new TreeMap<>();
    shown.forEach(
        (name, rows) -> facts.put(name, rows.stream().map(row -> name + row).sorted().toList()));
    return facts;
  }

  private void source(String name) {
    Set<String> grounds = Set.copyOf(List.of(SELF, SOURCES.get(name)));
    List<Pair> copies =
        new ArrayList<>(
            data.stream()
                .filter(row -> row.relation().equals(name))
                .map(Row::pair)
                .filter(row -> add(name, row, grounds) || isClean(name, row, grounds))
                .toList());
    acceptedIn(name).filter(row -> !copies.contains(row)).toList().forEach(copies::add);
    acceptedIn(name)
        .forEach(
            row -> treesOf(name).computeIfAbsent(row, unused -> new HashSet<>()).add(Set.of(SELF)));
    shown.put(name, copies);
    treesOf(name)
        .values()
        .forEach(all -> all.removeIf(tree -> !Collections.disjoint(tree, shunned)));
    treesOf(name).values().removeIf(Set::isEmpty);
  }

  /** The view is the distinct rows of its inputs, and rests on all that it reads. */
  private void view() {
    Set<String> grounds = new HashSet<>(Set.of(SELF));
    Deque<String> pending = new ArrayDeque<>(viewInputs);
    for (Set<String> seen = new HashSet<>(); !pending.isEmpty(); ) {
      String name = pending.pop();
      if (seen.add(name)) {
        grounds.add(SOURCES.getOrDefault(name, SELF));
        rules.stream()
            .filter(rule -> rule.head().equals(name))
            .forEach(
                rule -> {
                  grounds.add(rule.label());
                  pending.addAll(rule.positive());
                });
      }
    }
    for (int index = 0; index < viewInputs.size(); index++) {
      String input = viewInputs.get(index);
      for (Map.Entry<Pair, Set<String>> tree : listed(input)) {
        infer("input " + index, VIEW, tree.getKey(), grounds, premise(input, tree));
      }
    }
    acceptedIn(VIEW)
        .forEach(
            row -> treesOf(VIEW).computeIfAbsent(row, unused -> new HashSet<>()).add(Set.of(SELF)));
    shown.put(VIEW, List.copyOf(treesOf(VIEW).keySet()));
  }

  private void level(List<String> names) {
    if (names.size() == 2
        && !(reads(names.get(0), names.get(1)) && reads(names.get(1), names.get(0)))) {
      boolean secondFirst = reads(names.get(0), names.get(1));
      level(List.of(names.get(secondFirst ? 1 : 0)));
      level(List.of(names.get(secondFirst ? 0 : 1)));
      return;
    }
    names.forEach(
        name ->
            acceptedIn(name)
                .forEach(
                    row ->
                        treesOf(name)
                            .computeIfAbsent(row, unused -> new HashSet<>())
                            .add(Set.of(SELF))));
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Rule rule : rules) {
        grew |= names.contains(rule.head()) && fire(rule);
      }
    }
    settle(names);
    names.forEach(name -> shown.put(name, List.copyOf(treesOf(name).keySet())));
  }

  private boolean reads(String reader, String read) {
    return rules.stream()
        .anyMatch(rule -> rule.head().equals(reader) && rule.positive().contains(read));
  }

  private boolean fire(Rule rule) {
    // Each label that is kept can double the sets of grounds, and only a distrust asks for one.
    boolean isAsked = distrusts.stream().anyMatch(each -> each.ground().equals(rule.label()));
    Set<String> written = isAsked ? Set.of(SELF, rule.label()) : Set.of(SELF);
    boolean grew = false;
    for (Map.Entry<Pair, Set<String>> first : listed(rule.first())) {
      Pair row = first.getKey();
      Set<String> grounds = union(first.getValue(), written);
      Predicate<Pair> follows = next -> row.y() != null && row.y().equals(next.x());
      Trees from = premise(rule.first(), first);
      switch (rule.shape()) {
        case COPY -> grew |= infer(rule.label(), rule.head(), row, grounds, from);
        case SWAP ->
            grew |= infer(rule.label(), rule.head(), new Pair(row.y(), row.x()), grounds, from);
        case UNLESS ->
            grew |=
                treesOf(rule.second()).keySet().stream().noneMatch(follows)
                    && infer(rule.label(), rule.head(), row, grounds, from);
        case JOIN -> {
          for (Map.Entry<Pair, Set<String>> second : listed(rule.second())) {
            grew |=
                follows.test(second.getKey())
                    && infer(
                        rule.label(),
                        rule.head(),
                        new Pair(row.x(), second.getKey().y()),
                        union(grounds, second.getValue()),
                        from,
                        premise(rule.second(), second));
          }
        }
      }
    }
    return grew;
  }

  /** Takes back the trees of a level that keys keep out, and all that was inferred from them. */
  private void settle(List<String> names) {
    if (Collections.disjoint(names, keyed)) {
      return;
    }
    NaiveKeys keys = new NaiveKeys(this);
    Predicate<Trees> isInside = trees -> names.contains(trees.row().relation());
    for (String name : names) {
      acceptedIn(name)
          .forEach(
              row -> keys.derive(claim(new Trees(new Row(name, row), Set.of(SELF))), List.of()));
    }
    for (Inference each : inferences) {
      if (isInside.test(each.result())) {
        keys.derive(
            claim(each.result()),
            each.premises().stream().filter(isInside).map(TrustModel::claim).toList());
      }
    }
    keys.solve();
    openConflicts += keys.openConflicts(names::contains);
    Predicate<Trees> isOut = isInside.and(trees -> !keys.isPresent(claim(trees)));
    // The rules of a cycle also use the rows that merge into others.
    Predicate<Trees> isUnused = isInside.and(trees -> !keys.isPremise(claim(trees)));
    inferences.removeIf(
        each -> isUnused.test(each.result()) || each.premises().stream().anyMatch(isUnused));
    for (String name : names) {
      treesOf(name)
          .forEach(
              (row, all) ->
                  all.removeIf(grounds -> isOut.test(new Trees(new Row(name, row), grounds))));
      treesOf(name).values().removeIf(Set::isEmpty);
    }
  }

  private static NaiveKeys.Claim claim(Trees trees) {
    Row row = trees.row();
    return new NaiveKeys.Claim(
        row.relation(), Arrays.asList(row.pair().x(), row.pair().y()), trees.grounds());
  }

  @Override
  public List<Integer> keys(String relation) {
    return keyed.contains(relation) ? List.of(0) : List.of();
  }

  @Override
  public boolean isAccepted(NaiveKeys.Claim claim) {
    return accepted.contains(
        new Row(claim.relation(), new Pair(claim.pair().get(0), claim.pair().get(1))));
  }

  @Override
  public int rank(String relation, String peer) {
    return peer.equals(SELF) ? 100 : preferred.contains(peer) ? 50 - preferred.indexOf(peer) : 0;
  }

  @Override
  public boolean isPeer(String ground) {
    return SOURCES.containsValue(ground);
  }

  private boolean infer(
      String label, String name, Pair row, Set<String> grounds, Trees... premises) {
    if (isClean(name, row, grounds)) {
      inferences.add(
          new Inference(label, new Trees(new Row(name, row), grounds), List.of(premises)));
    }
    return add(name, row, grounds);
  }

  private static Trees premise(String name, Map.Entry<Pair, Set<String>> tree) {
    return new Trees(new Row(name, tree.getKey()), tree.getValue());
  }

  private boolean add(String name, Pair row, Set<String> grounds) {
    return isClean(name, row, grounds)
        && treesOf(name).computeIfAbsent(row, unused -> new HashSet<>()).add(grounds);
  }

  boolean isClean(String name, Pair row, Set<String> grounds) {
    return rejections.stream().noneMatch(rejection -> rejection.matches(name, row))
        && distrusts.stream()
            .noneMatch(
                each ->
                    each.relation().equals(name)
                        && grounds.contains(each.ground())
                        && (each.least() == null || (row.y() != null && row.y() >= each.least())));
  }

  private List<Map.Entry<Pair, Set<String>>> listed(String name) {
    return treesOf(name).entrySet().stream()
        .flatMap(row -> row.getValue().stream().map(tree -> Map.entry(row.getKey(), tree)))
        .toList();
  }

  private Stream<Pair> acceptedIn(String name) {
    return accepted.stream().filter(row -> row.relation().equals(name)).map(Row::pair).distinct();
  }

  private Map<Pair, Set<Set<String>>> treesOf(String name) {
    return trees.computeIfAbsent(name, unused -> new HashMap<>());
  }

  private static Set<String> union(Set<String> left, Set<String> right) {
    return Stream.concat(left.stream(), right.stream()).collect(Collectors.toSet());
  }
}
