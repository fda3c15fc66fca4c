package dev.consort.rules.trust;

import static dev.consort.rules.trust.Certainty.CERTAIN;
import static dev.consort.rules.trust.Certainty.CONCEIVABLE;
import static dev.consort.rules.trust.Certainty.POSSIBLE;
import static dev.consort.rules.trust.GovernedNodes.outside;
import static dev.consort.rules.trust.GovernedNodes.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Bracket;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles one key on a cycle, where who wins decides what the candidates are. With {@code D} and
 * {@code E} for the marks of derivations, it is the well-founded model of
 *
 * <pre>
 * yielding(R)   :- candidate(R, _), candidate(F, _), F is fuller than R.
 * beaten(R, D)  :- disputed(R, D), candidate(G, E), G is a rival of R and not fuller,
 *                  !yielding(G), score(E) &gt;= score(D), clashing(R).
 * clashing(R)   :- disputed(R, _), candidate(G, _) with its key, G clashes with R or clashing(G).
 * standing(R)   :- candidate(R, D), !beaten(R, D).
 * </pre>
 *
 * The cycle's rules read only the candidates that are standing. All of this is written twice, once
 * for what is possible and once for what is certain, and each negates the other. Afterwards a
 * {@link KeyContest} over the possible rows says how each fared. Candidates that do not clash all
 * stand, and merge only for readers outside the cycle.
 */
final class CycleContest {
  private final Rivalry rivalry;
  private final Relation relation;
  private final Marking marking;
  private final GovernedNodes definitions;
  private final KeyContest contest;
  private final Optional<Term> accepted;
  private final List<Expr> row;
  private final Term disputed;
  private final Merging merging;
  private @Nullable KeyFold fold;

  CycleContest(
      Rivalry rivalry,
      Curation curation,
      Merging merging,
      Marking marking,
      GovernedNodes definitions) {
    this.merging = merging;
    this.rivalry = rivalry;
    this.relation = rivalry.relation();
    this.marking = marking;
    this.definitions = definitions;
    this.contest = new KeyContest(rivalry, curation, merging, definitions);
    this.accepted = curation.accepted();
    this.row = rivalry.row(0);
    this.disputed = marked(rivalry.name("disputed"));
  }

  /** Lets candidates merge. Without this, any two rivals clash. */
  void offerMerges() {
    if (!rivalry.others().isEmpty()) {
      fold = new KeyFold(rivalry, contest, marking, definitions);
      fold.findBlanks(disputed);
      fold.define(parts -> outside(parts, row, name("clashing", POSSIBLE)), 1);
      merging.add(fold);
    }
  }

  Governance.Key define() {
    // A row that is copied back has several sets of marks, and is no rival of itself.
    contest.countClaims(contest.set("claimed", contest.rowsOf(candidates(CONCEIVABLE))));
    contest.set("disputed", contest.claimedTwice(marked(candidates(CONCEIVABLE))));
    defineVerdicts(POSSIBLE);
    defineVerdicts(CERTAIN);

    String winning = contest.set("winning", winning(CERTAIN));
    Term unsure = merging.unmerged(outside(winning(POSSIBLE), row, winning));
    String undecided =
        contest.set(
            "undecided",
            unsure
                .joining(Atom.scan(rivals(POSSIBLE)))
                .where(rivalry.areRivals(0, unsure.atoms().size())));
    return contest.settle(
        inDispute(POSSIBLE).withHead(row),
        Optional.of(name("yielding", POSSIBLE)).filter(unused -> rivalry.canYield()),
        Optional.of(undecided));
  }

  Bracket.Dispute dispute() {
    return new Bracket.Dispute(rivalry.name("disputed"), rivalry.key());
  }

  List<String> verdicts(Certainty certainty) {
    return Stream.of(rivalry.canYield() ? "yielding" : "foremost", "clashing", "beaten")
        .filter(part -> fold != null || !part.equals("clashing"))
        .map(part -> name(part, certainty))
        .toList();
  }

  /** A term whose atom 0 reads marked candidates, where no rival beats that derivation. */
  Term unbeaten(Term term, Certainty certainty) {
    return outside(term, disputed.head(), name("beaten", certainty.negated()));
  }

  private void defineVerdicts(Certainty certainty) {
    Term outranked =
        beatenBy(rivals(certainty))
            .where(Expr.test(Function.GREATER_OR_EQUAL, rivalry.score(1), rivalry.score(0)));
    if (rivalry.canYield()) {
      Term yields =
          disputed.joining(Atom.scan(candidates(certainty))).where(rivalry.yieldsTo(0, 1));
      definitions.set(
          name("yielding", certainty),
          rivalry.role(),
          contest.unlessAccepted(yields).withHead(row));
      outranked = outside(outranked, rivalry.row(1), name("yielding", certainty.negated()));
    } else {
      defineForemost(certainty);
    }
    Stream<Term> overruled =
        accepted.stream().map(unused -> beatenBy(NodeRole.Kind.ACCEPTED.nameIn(relation.node())));
    definitions.set(
        name("beaten", certainty),
        rivalry.role(),
        Stream.concat(whereRowsClash(contest.unlessAccepted(outranked), certainty), overruled)
            .toArray(Term[]::new));
  }

  /**
   * Pairs of rivals, where the first cannot merge with its key's candidates. Only keys with a blank
   * need the search for a third.
   */
  private Stream<Term> whereRowsClash(Term pairs, Certainty certainty) {
    if (fold == null) {
      return Stream.of(pairs);
    }
    String clashing = name("clashing", certainty);
    Term others =
        fold.patchy(disputed.joining(Atom.scan(candidates(certainty))).where(rivalry.sameKey(0, 1)))
            .withHead(row);
    definitions.set(
        clashing,
        rivalry.role(),
        others.where(rivalry.clash(0, 1)),
        within(others, rivalry.row(1), clashing));
    return Stream.of(pairs.where(rivalry.clash(0, 1)), within(pairs, row, clashing));
  }

  /**
   * Of any two candidates with the same key and marks, one is another row than the one that is
   * judged. So two stand for all, and a key with many candidates makes few pairs.
   */
  private void defineForemost(Certainty certainty) {
    List<Integer> partition =
        Stream.concat(
                rivalry.key().stream(), IntStream.range(row.size(), disputed.head().size()).boxed())
            .toList();
    definitions.add(
        new Node.Top(
            rivals(certainty),
            rivalry.role(),
            disputed.types(),
            List.of(inDispute(certainty)),
            partition,
            new Cut(List.of(), 0, 2, false)));
  }

  /** The disputed rows, as atom 0, with each rival in a node that is not just fuller, as atom 1. */
  private Term beatenBy(String node) {
    Term pairs = disputed.joining(Atom.scan(node)).where(rivalry.areRivals(0, 1));
    return rivalry.canYield()
        ? pairs.where(Expr.test(Function.NOT, GovernedNodes.all(rivalry.yieldsTo(0, 1))))
        : pairs;
  }

  private Term winning(Certainty certainty) {
    Term standing = unbeaten(inDispute(certainty), certainty).withHead(row);
    return rivalry.canYield()
        ? outside(standing, row, name("yielding", certainty.negated()))
        : standing;
  }

  private Term inDispute(Certainty certainty) {
    return within(marked(candidates(certainty)), disputed.head(), rivalry.name("disputed"));
  }

  private String rivals(Certainty certainty) {
    return rivalry.canYield() ? candidates(certainty) : name("foremost", certainty);
  }

  private String candidates(Certainty certainty) {
    return marking.candidates(relation.node(), certainty);
  }

  private Term marked(String node) {
    return Term.copying(Atom.scan(node), marking.markedTypes(relation));
  }

  private String name(String part, Certainty certainty) {
    return rivalry.name(certainty + "_" + part);
  }
}
