package dev.consort.rules.equality;

import static dev.consort.rules.equality.Pairs.present;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pairs each unknown of a group with its least, and not with every other. The classes are the same,
 * and a group of n rows costs n.
 *
 * <pre>
 * before   one(F, G) :- taxon(S, F), taxon(S, G).
 * after    leader(S, min(F)) :- taxon(S, F), F is an unknown.
 *          one(F, G) :- leader(S, F), taxon(S, F), taxon(S, G), F &lt; G.
 *          one(F, G) :- taxon(S, F), taxon(S, G), G is a value.
 * </pre>
 *
 * A policy could bar the pairs with the least and spare the others, so under one all pairs stay.
 */
record SparsePairs(EqualityNodes program, CopiedPolicies policies) {
  /** The rule's node, with its pairs in their order. */
  Node of(Node rule) {
    List<Term> terms = new ArrayList<>();
    for (Term term : rule.input()) {
      String leaders = NodeRole.Kind.CLASSES.nameIn(rule.name()) + "leaders" + terms.size();
      terms.addAll(
          SelfJoin.of(term)
              .filter(join -> !join.hasOtherTests() && pairsUnknowns(term))
              .filter(join -> !policies.tellPairsApart(rule.name()))
              .map(join -> led(term, join, leaders, rule.name()))
              .orElseGet(() -> Pairs.ordered(term)));
    }
    return rule.withInput(terms);
  }

  private static boolean pairsUnknowns(Term term) {
    return !term.canFail() && term.head().stream().allMatch(Expr.Field.class::isInstance);
  }

  private List<Term> led(Term term, SelfJoin join, String leaders, String rule) {
    Expr firstName = term.head().get(2);
    Expr secondName = term.head().get(3);
    List<Expr> keys =
        join.keys().stream().map(key -> SelfJoin.ofAtom(0, key.arguments().get(0))).toList();
    Expr name = SelfJoin.ofAtom(0, firstName);
    Term members =
        Term.of(
                term.atoms().subList(0, 1),
                join.filters(),
                Stream.concat(keys.stream(), Stream.of(name)).toList())
            .where(present(name));
    program.put(
        new Node.Aggregate(
            leaders,
            NodeRole.Kind.CLASSES.in(rule),
            members.types(),
            List.of(members),
            Grouping.by(IntStream.range(0, keys.size()).boxed().toList()),
            List.of(AggregateCall.of("min", List.of(keys.size()), members.types()))));

    List<Expr> leader = Expr.fields(2, members.types());
    Term ofUnknowns =
        term.joining(Atom.scan(leaders))
            .where(Pairs.equal(firstName, leader.get(keys.size())))
            .where(Expr.test(Function.LESS, leader.get(keys.size()), secondName));
    for (int key = 0; key < keys.size(); key++) {
      ofUnknowns =
          ofUnknowns.where(
              Expr.test(join.keys().get(key).function(), keys.get(key), leader.get(key)));
    }
    Expr isFirst =
        Expr.test(
            Function.OR,
            present(firstName),
            Functions.call("<", term.head().get(0), term.head().get(1)));
    return List.of(ofUnknowns, term.where(present(term.head().get(1))).where(isFirst));
  }
}
