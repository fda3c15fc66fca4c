package dev.consort.rules.trust;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Network;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.Policies.Ground;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What {@code share rows} publishes rests on its publisher alone, and holds no unknowns. A relation
 * that peers derive from it must not need more, or they would get rows that its writer has not.
 */
final class SharedRows {
  private final Program program;
  private final Map<String, Node> nodes;
  private final Map<String, Relation> asRows = new TreeMap<>();
  private final Map<String, Relation> withRules = new TreeMap<>();

  SharedRows(Program program) {
    this.program = program;
    this.nodes = program.nodes();
    for (Network.Share share : program.governance().network().shares()) {
      Relation relation = program.relation(share.relation()).orElseThrow();
      (share.asRows() ? asRows : withRules).put(relation.node(), relation);
    }
  }

  void refuseReadingUnknowns() {
    for (Relation shared : withRules.values()) {
      for (Term term : written(shared.node()).toList()) {
        for (Expr.Field field : term.expressions().flatMap(Expr::fields).toList()) {
          Relation rows =
              term.atoms().get(field.atom()) instanceof Atom.Read read
                  ? asRows.get(read.table().node())
                  : null;
          if (rows != null && field.column() >= rows.columns().size()) {
            throw refusal(shared, "reads the unknowns in", rows, "turns them into nulls");
          }
        }
      }
    }
  }

  void refuseBlindPolicies(Policies policies, List<Bar> bars, Reliance reliance) {
    Set<String> shunned = policies.shunned().getOrDefault("", Set.of());
    for (Relation shared : withRules.values()) {
      Set<Ground> questions = new TreeSet<>();
      bars.stream()
          .filter(bar -> bar.node().equals(shared.node()))
          .forEach(bar -> questions.add(bar.ground()));
      if (policies.keys().stream().anyMatch(key -> key.relation().node().equals(shared.node()))) {
        questions.addAll(reliance.possiblePeers(shared.node()));
      }
      questions.remove(reliance.writerOf(shared.node()));
      for (Ground ground : questions) {
        for (Relation rows : restedOn(shared)) {
          if (reliance.possible(rows.node()).contains(ground)) {
            throw blind(shared, rows, ground.name());
          }
        }
      }
      for (Atom.Read read : written(shared.node()).flatMap(Term::reads).toList()) {
        Relation rows = asRows.get(read.table().node());
        String provider = policies.providers().getOrDefault(read.table().node(), "");
        if (rows != null && shunned.contains(provider)) {
          throw blind(shared, rows, provider);
        }
      }
    }
  }

  /** A node's terms, and those of the hidden nodes that they read. */
  private Stream<Term> written(String node) {
    List<Term> terms = Objects.requireNonNull(nodes.get(node)).input();
    return Stream.concat(
        terms.stream(),
        terms.stream()
            .flatMap(Term::reads)
            .map(read -> read.table().node())
            .filter(read -> program.relation(read).isEmpty())
            .flatMap(this::written));
  }

  /** What is shared as rows and enters a relation, directly or through others that peers derive. */
  private List<Relation> restedOn(Relation shared) {
    Set<String> found = new TreeSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(shared.node()));
    while (!pending.isEmpty()) {
      Objects.requireNonNull(nodes.get(pending.pop())).input().stream()
          .flatMap(Reliance::scanned)
          .filter(found::add)
          .filter(
              read ->
                  withRules.containsKey(read) || Objects.requireNonNull(nodes.get(read)).isHidden())
          .forEach(pending::push);
    }
    return asRows.values().stream().filter(rows -> found.contains(rows.node())).toList();
  }

  private static ConsortException blind(Relation shared, Relation rows, String ground) {
    return refusal(shared, "has a policy on `" + ground + "` in", rows, "hides what they rest on");
  }

  private static ConsortException refusal(
      Relation shared, String needs, Relation rows, String loss) {
    String whole = "write `share rows " + shared.name() + ".`";
    return Problem.of(
            Problem.Category.UNSAFE,
            "peers would derive other rows for `%s`: it %s the rows of `%s`, and `share rows` %s"
                .formatted(shared.name(), needs, rows.name(), loss))
        .at(shared.place())
        .withHelp(
            rows.kind() == Relation.Kind.VIEW ? whole : whole + " or `share " + rows.name() + ".`")
        .exception();
  }
}
