package dev.consort.planner.alternation;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Bracket;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import dev.consort.planner.ProductRule;
import dev.consort.planner.Situation;
import dev.consort.planner.equivalence.Atoms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rows whose fate a change can alter: the heads of the derivations that came or went, the rows
 * in dispute with those, the heads of the derivations that use any of them, and so on.
 *
 * <p>It follows derivations among the bounds, as if no row had lost. A row that is lost now may
 * have lost only through a cycle that the change closes, so the stored verdicts prove nothing.
 */
final class Region {
  private final Stratum.Alternation stratum;
  private final Situation situation;
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<String, Bracket> brackets = new HashMap<>();

  Region(Stratum.Alternation stratum, Situation situation) {
    this.stratum = stratum;
    this.situation = situation;
    stratum.nodes().forEach(node -> nodes.put(node.name(), node));
    for (Bracket bracket : stratum.brackets()) {
      bracket.nodes().forEach(node -> brackets.put(node, bracket));
    }
  }

  /**
   * Finds the region.
   *
   * @param edited gives more rows to start from, as terms whose heads begin with them
   */
  List<Step> find(java.util.function.Function<Bracket, List<Term>> edited) {
    List<Step> steps = new ArrayList<>();
    List<Step> round = new ArrayList<>();
    for (Bracket bracket : stratum.brackets()) {
      List<Term> seeds = new ArrayList<>(ProductRule.change(rules(bracket), situation));
      seeds.addAll(edited.apply(bracket));
      for (Bracket.Dispute dispute : bracket.disputes()) {
        if (situation.hasChange(dispute.node())) {
          seeds.add(matching(bracket).rowsOf(Table.change(dispute.node())));
        }
      }
      steps.addAll(turn(bracket, seeds));
      round.addAll(turn(bracket, List.of()));
    }
    steps.add(new Step.Loop(stratum.brackets().stream().map(Region::edge).toList(), round, null));
    return steps;
  }

  /**
   * One of a node's terms, where it gives a row of the region. Where its head fails, it gives none.
   */
  Term restrict(Node node, Term term) {
    Bracket bracket = bracketOf(node.name());
    List<Expr> row = term.head().stream().map(Expr::attempted).toList();
    return term.joining(Atom.scan(found(bracket)))
        .where(matching(bracket).between(row, term.atoms().size()));
  }

  /** Removes a node's rows that are in the region. */
  Step clear(Node node) {
    Bracket bracket = bracketOf(node.name());
    return new Step.Remove(
        Table.rows(node.name()), found(bracket), matching(bracket).between(0, 1));
  }

  /** A term with at least the same bindings, whatever the stratum's nodes hold. It cannot fail. */
  Term overBounds(Term term) {
    return DeferFailures.ignored(
            without(term, atom -> atom instanceof Atom.Absent absent && isInside(absent)))
        .mapTables(
            table ->
                table.isRows() && brackets.containsKey(table.node())
                    ? Table.rows(bracketOf(table.node()).bound())
                    : table);
  }

  /** All the rows that are in dispute. */
  List<Term> disputed(Bracket bracket) {
    return bracket.disputes().stream()
        .map(each -> matching(bracket).rowsOf(Table.rows(each.node())))
        .toList();
  }

  /** Brackets take turns, so each sees every edge once before it is replaced. */
  private List<Step> turn(Bracket bracket, List<Term> seeds) {
    Matching matching = matching(bracket);
    List<Term> reached = new ArrayList<>(seeds);
    rules(bracket).forEach(rule -> reached.addAll(fromEdges(rule)));
    Map<Table, Query> keys = new LinkedHashMap<>();
    for (Bracket.Dispute dispute : bracket.disputes()) {
      Table touched = new Table(dispute.node(), "touched_keys");
      Term rows = matching.rowsOf(edge(bracket));
      Term key = rows.withHead(dispute.key().stream().map(rows.head()::get).toList());
      keys.put(touched, Query.net(key.types(), List.of(key)));
      reached.add(
          matching
              .rowsOf(Table.rows(dispute.node()))
              .joining(Atom.scan(touched))
              .where(matching.on(dispute.key()).between(key.head(), 1)));
    }
    Query unseen =
        Rounds.unseen(
            matching,
            reached.stream()
                .map(term -> term.withHead(term.head().subList(0, bracket.width())))
                .toList(),
            found(bracket));
    for (Map.Entry<Table, Query> each : keys.entrySet()) {
      unseen = new Query.With(each.getKey(), each.getValue(), unseen);
    }
    return List.of(
        new Step.Compute(edge(bracket), unseen),
        new Step.Append(found(bracket), Query.talliedRowsOf(edge(bracket), matching.types())));
  }

  /** The rule's derivations that use a row which has just been reached. */
  private List<Term> fromEdges(Term rule) {
    List<Term> terms = new ArrayList<>();
    for (Bracket read : stratum.brackets()) {
      for (int atom : Atoms.where(rule, Atom.scan(read.bound())::equals)) {
        terms.add(
            rule.joining(Atom.scan(edge(read)))
                .where(matching(read).between(atom, rule.atoms().size())));
      }
    }
    return terms;
  }

  /** The rules of both sides. A verdict that one of them reads only filters a row that it reads. */
  private List<Term> rules(Bracket bracket) {
    return Stream.of(bracket.possible(), bracket.certain())
        .flatMap(side -> node(side.rows()).meaning().input().stream())
        .map(term -> overBounds(without(term, this::isVerdict)))
        .distinct()
        .toList();
  }

  private boolean isVerdict(Atom atom) {
    if (!(atom instanceof Atom.Read read) || !isInside(read)) {
      return false;
    }
    Bracket bracket = bracketOf(read.table().node());
    return !List.of(bracket.possible().rows(), bracket.certain().rows())
        .contains(read.table().node());
  }

  private boolean isInside(Atom.Read read) {
    return read.table().isRows() && brackets.containsKey(read.table().node());
  }

  /** The term without some atoms, which its head does not read, and the conditions on them. */
  private static Term without(Term term, Predicate<Atom> dropped) {
    List<Integer> kept = Atoms.where(term, dropped.negate());
    List<Expr> conditions =
        term.conditions().stream().filter(each -> kept.containsAll(Atoms.readBy(each))).toList();
    return Atoms.keeping(term.withConditions(conditions), kept);
  }

  private Matching matching(Bracket bracket) {
    return new Matching(
        node(bracket.certain().rows()).types().subList(0, bracket.width()),
        situation.statistics(bracket.bound()).nullable().subList(0, bracket.width()));
  }

  private Node node(String name) {
    return Objects.requireNonNull(nodes.get(name), name);
  }

  private Bracket bracketOf(String node) {
    return Objects.requireNonNull(brackets.get(node), node);
  }

  private static Table found(Bracket bracket) {
    return new Table(bracket.certain().rows(), "region");
  }

  private static Table edge(Bracket bracket) {
    return new Table(bracket.certain().rows(), "edge");
  }
}
