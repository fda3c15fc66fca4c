package dev.consort.rules.trust;

import static dev.consort.rules.trust.GovernedNodes.outside;
import static dev.consort.rules.trust.GovernedNodes.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Settles one key among given candidates. Only keys that are claimed more than once, and whose rows
 * do not merge, take part.
 *
 * <pre>
 * claims     how many candidates have each key
 * contested  those candidates, each with the score of a derivation
 * leading    the rows that have their key's best score
 * open       the keys that several rows lead, or an undecided one
 * lost       the contested rows that do not lead, or lead an open key; and those that merge into another
 * </pre>
 */
final class KeyContest {
  private final Rivalry rivalry;
  private final Relation relation;
  private final GovernedNodes definitions;
  private final Merging merging;
  private final Optional<Term> accepted;
  private final List<Expr> row;
  private final List<Expr> keyOfRow;

  KeyContest(Rivalry rivalry, Curation curation, Merging merging, GovernedNodes definitions) {
    this.merging = merging;
    this.rivalry = rivalry;
    this.relation = rivalry.relation();
    this.definitions = definitions;
    this.accepted = curation.accepted();
    this.row = rivalry.row(0);
    this.keyOfRow = rivalry.keyOf(0);
  }

  /** Lets the candidates of a key on no cycle merge. */
  void offerMerges(Marking marking) {
    if (!rivalry.others().isEmpty()) {
      KeyFold fold = new KeyFold(rivalry, this, marking, definitions);
      fold.findBlanks(claimedTwice(rowsOf(Marking.derived(relation.node()))));
      fold.define(parts -> parts, 2);
      merging.add(fold);
    }
  }

  /** Adds the nodes for a key on no cycle, whose candidates do not depend on who wins. */
  Governance.Key define() {
    String candidates = Marking.derived(relation.node());
    countClaims(candidates);
    Term rivals = claimedTwice(rowsOf(candidates));
    Optional<String> yielding = Optional.empty();
    if (rivalry.canYield()) {
      Term yields =
          rivals.joining(Atom.scan(candidates)).where(rivalry.yieldsTo(0, rivals.atoms().size()));
      yielding = Optional.of(set("yielding", unlessAccepted(yields)));
    }
    return settle(rivals, yielding, Optional.empty());
  }

  void countClaims(String candidates) {
    summary("claims", rowsOf(candidates).where(rivalry.hasKey(0)).withHead(keyOfRow), "count");
  }

  /** A term whose atom 0 reads rows of the relation, where {@link #countClaims} found several. */
  Term claimedTwice(Term rows) {
    return moreThanOne(rows, rivalry.name("claims"));
  }

  /** The same, where the row was not accepted. */
  Term unlessAccepted(Term rows) {
    return accepted.isPresent()
        ? outside(rows, row, NodeRole.Kind.ACCEPTED.nameIn(relation.node()))
        : rows;
  }

  /** The same, where no row with its key was accepted. At most one can be. */
  Term unlessKeyIsAccepted(Term rows) {
    Table acceptances = Table.rows(NodeRole.Kind.ACCEPTED.nameIn(relation.node()));
    return accepted.isPresent()
        ? rows.joining(Atom.absent(acceptances, rivalry.sameKey(0, rows.atoms().size())))
        : rows;
  }

  /**
   * Adds the nodes from {@code contested} on.
   *
   * @param rivals gives the candidates that take part, read with their marks as atom 0
   * @param yielding the set of those that yield to a fuller one
   * @param undecided the set of those that may win and may not
   */
  Governance.Key settle(Term rivals, Optional<String> yielding, Optional<String> undecided) {
    String contested = contested(merging.unmerged(rivals), yielding, undecided);
    Expr score = new Expr.Field(0, row.size() + 1, Type.TEXT);
    String best = summary("best", rowsOf(contested).withHead(keyOfRow).giving(score), "max");
    String leading =
        set(
            "leading",
            within(
                rowsOf(contested),
                Stream.concat(keyOfRow.stream(), Stream.of(score)).toList(),
                best));
    String leaders = summary("leaders", rowsOf(leading).withHead(keyOfRow), "count");
    String open =
        set(
            "open",
            Stream.concat(
                    Stream.of(moreThanOne(rowsOf(leading), leaders)),
                    undecided.stream().map(this::rowsOf))
                .map(term -> term.withHead(keyOfRow))
                .toArray(Term[]::new));
    List<Term> losers =
        new ArrayList<>(
            List.of(
                outside(rowsOf(contested), row, leading), within(rowsOf(leading), keyOfRow, open)));
    merging.absorbed(rivalry).ifPresent(losers::add);
    String lost = set("lost", losers.toArray(Term[]::new));
    String candidates = rivals.reads().findFirst().orElseThrow().table().node();
    return new Governance.Key(
        relation.node(),
        rivalry.columns(),
        candidates,
        contested,
        lost,
        open,
        merging.merges(rivalry));
  }

  String set(String part, Term... terms) {
    return definitions.set(rivalry.name(part), rivalry.role(), terms);
  }

  Term rowsOf(String node) {
    return Term.copying(Atom.scan(node), relation.storedTypes());
  }

  private String contested(Term rivals, Optional<String> yielding, Optional<String> undecided) {
    Term named = rivals.giving(rivalry.peerNames(0));
    Term scored = named.giving(rivalry.score(0));
    List<Term> terms = new ArrayList<>();
    terms.add(yielding.map(node -> outside(scored, row, node)).orElse(scored));
    yielding.ifPresent(node -> terms.add(within(named, row, node).giving(Expr.of(""))));
    undecided.ifPresent(
        node ->
            terms.add(within(named, row, node).giving(Expr.of(Governance.Key.UNDECIDED_SCORE))));
    accepted.ifPresent(
        term ->
            terms.add(
                claimedTwice(term.from(Origin.NONE))
                    .giving(Expr.of(rivalry.policies().peerOf(relation.node()) + ","))
                    .giving(Expr.of(Governance.Key.ACCEPTED_SCORE))));
    return set("contested", terms.toArray(Term[]::new));
  }

  /** Adds, per key, an aggregate of the input's columns after the key. */
  private String summary(String part, Term input, String aggregate) {
    List<Integer> keys = IntStream.range(0, keyOfRow.size()).boxed().toList();
    List<Integer> arguments =
        IntStream.range(keyOfRow.size(), input.head().size()).boxed().toList();
    definitions.add(
        new Node.Aggregate(
            rivalry.name(part),
            rivalry.role(),
            input.types(),
            List.of(input),
            Grouping.by(keys),
            List.of(AggregateCall.of(aggregate, arguments, input.types()))));
    return rivalry.name(part);
  }

  private Term moreThanOne(Term rows, String counts) {
    Expr count = new Expr.Field(rows.atoms().size(), keyOfRow.size(), Type.INT);
    return within(rows, keyOfRow, counts).where(Expr.test(Function.GREATER, count, Expr.of(1)));
  }
}
