package dev.consort.project.trust;

import dev.consort.project.trust.NaiveKeys.Claim;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Two relations that always read each other, with keys on either column and with unknowns. */
final class CycleModel implements NaiveKeys.Policy {
  static final List<String> RELATIONS = List.of("p", "q");

  /** Each is also the name of the source that the peer provides. */
  static final List<String> PEERS = List.of("a", "b", "c");

  enum Shape {
    LOAD("%1$s(X, Y) :- %3$s(X, Y)"),
    GUESS("exists Y: %1$s(X, Y) :- %3$s(X, 0)"),
    COPY("%1$s(X, Y) :- %2$s(X, Y)"),
    FILL("%1$s(X, Y) :- %2$s(X, _), %3$s(X, Y)"),
    STEP("%1$s(Y, Z) :- %2$s(_, Y), %3$s(Y, Z)"),
    JOIN("%1$s(X, Z) :- %2$s(X, Y), %1$s(Y, Z)"),
    UNLESS("%1$s(X, Y) :- %2$s(X, Y), !%3$s(X, 1)");

    private final String text;

    Shape(String text) {
      this.text = text;
    }
  }

  record Rule(int number, Shape shape, String head, String read, String source) {}

  record Row(String relation, List<Long> pair) {
    @Override
    public String toString() {
      long y = pair.get(1);
      String second = y < 0 ? "unknown(\"m%d.1(%d)\")".formatted(-y / 100, -y % 100) : "" + y;
      return relation + "(" + pair.get(0) + ", " + second + ")";
    }
  }

  final List<Rule> rules = new ArrayList<>();
  final List<Row> data = new ArrayList<>();
  final Map<String, List<Integer>> keys = new TreeMap<>();
  final List<String> preferred = new ArrayList<>(PEERS);
  final List<Row> accepted = new ArrayList<>();
  final List<Row> rejected = new ArrayList<>();

  private final Set<Claim> claims = new HashSet<>();
  private NaiveKeys settled;

  void evaluate() {
    claims.clear();
    settled = new NaiveKeys(this);
    Set<List<Claim>> derivations = new HashSet<>();
    accepted.forEach(
        row -> derivations.add(List.of(new Claim(row.relation(), row.pair(), Set.of("local")))));
    do {
      derivations.forEach(each -> claims.add(each.get(0)));
    } while (derivations.addAll(
        rules.stream()
            .flatMap(this::fire)
            .filter(each -> !rejected.contains(row(each.get(0))))
            .toList()));
    derivations.forEach(each -> settled.derive(each.get(0), each.subList(1, each.size())));
    settled.solve();
  }

  List<Row> present() {
    return claims.stream().filter(settled::isPresent).map(CycleModel::row).distinct().toList();
  }

  List<Row> premises() {
    return claims.stream().filter(settled::isPremise).map(CycleModel::row).distinct().toList();
  }

  /** The rows that only keys keep out. */
  List<Row> keptOut() {
    List<Row> present = present();
    return claims.stream()
        .map(CycleModel::row)
        .distinct()
        .filter(row -> !present.contains(row))
        .sorted(Comparator.comparing(Row::toString))
        .toList();
  }

  long openConflicts() {
    return settled.openConflicts(relation -> true);
  }

  String program() {
    List<String> lines = new ArrayList<>();
    PEERS.forEach(peer -> lines.add("source %s(x: int, y: int) by %<s.".formatted(peer)));
    RELATIONS.forEach(name -> lines.add("relation " + name + "(x: int, y: int)."));
    for (Rule rule : rules) {
      lines.add(
          "[m"
              + rule.number()
              + "] "
              + rule.shape().text.formatted(rule.head(), rule.read(), rule.source())
              + ".");
    }
    keys.forEach(
        (name, columns) ->
            columns.forEach(key -> lines.add("key " + name + (key == 0 ? "(x)." : "(y)."))));
    lines.add("prefer " + String.join(" > ", preferred) + ".");
    accepted.forEach(row -> lines.add("accept " + row + "."));
    rejected.forEach(row -> lines.add("reject " + row + "."));
    return String.join("\n", lines);
  }

  /** Each derivation: its result, and then its premises in the cycle. */
  private Stream<List<Claim>> fire(Rule rule) {
    List<List<Long>> given =
        data.stream().filter(row -> row.relation().equals(rule.source())).map(Row::pair).toList();
    Set<String> source = Set.of(rule.source());
    Stream<Claim> read = of(rule.read());
    return switch (rule.shape()) {
      case LOAD -> given.stream().map(pair -> derive(rule, pair, source));
      case GUESS ->
          given.stream()
              .filter(pair -> pair.get(1) == 0)
              .map(
                  pair ->
                      derive(
                          rule, List.of(pair.get(0), -100L * rule.number() - pair.get(0)), source));
      case COPY -> read.map(from -> derive(rule, from.pair(), Set.of(), from));
      case UNLESS ->
          read.filter(from -> !given.contains(List.of(from.pair().get(0), 1L)))
              .map(from -> derive(rule, from.pair(), Set.of(), from));
      case FILL, STEP ->
          read.flatMap(
              from ->
                  given.stream()
                      .filter(
                          pair ->
                              pair.get(0)
                                  .equals(from.pair().get(rule.shape() == Shape.FILL ? 0 : 1)))
                      .map(pair -> derive(rule, pair, source, from)));
      case JOIN ->
          read.flatMap(
              from ->
                  of(rule.head())
                      .filter(next -> next.pair().get(0).equals(from.pair().get(1)))
                      .map(
                          next ->
                              derive(
                                  rule,
                                  List.of(from.pair().get(0), next.pair().get(1)),
                                  Set.of(),
                                  from,
                                  next)));
    };
  }

  private static List<Claim> derive(
      Rule rule, List<Long> pair, Set<String> peers, Claim... premises) {
    Set<String> grounds = new HashSet<>(peers);
    grounds.add("local");
    Stream.of(premises).forEach(premise -> grounds.addAll(premise.grounds()));
    return Stream.concat(Stream.of(new Claim(rule.head(), pair, grounds)), Stream.of(premises))
        .toList();
  }

  private Stream<Claim> of(String relation) {
    return claims.stream().filter(claim -> claim.relation().equals(relation));
  }

  private static Row row(Claim claim) {
    return new Row(claim.relation(), claim.pair());
  }

  @Override
  public List<Integer> keys(String relation) {
    return keys.getOrDefault(relation, List.of());
  }

  @Override
  public boolean isAccepted(Claim claim) {
    return accepted.contains(row(claim));
  }

  @Override
  public int rank(String relation, String peer) {
    return peer.equals("local") ? 100 : 50 - preferred.indexOf(peer);
  }

  @Override
  public boolean isPeer(String ground) {
    return true;
  }
}
