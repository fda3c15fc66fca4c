package dev.consort.rules.equality;

import static dev.consort.rules.equality.Pairs.FIRST_NAME;
import static dev.consort.rules.equality.Pairs.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What a set's unknowns can stand as, while its pairs are still being found.
 *
 * <pre>
 * hub(B, A)    :- pair(A, B), A &lt; B.
 * hub(B, H)    :- pair(A, B) or pair(B, A), hub(A, H), H &lt; B.
 * hub(U, H)    :- hub(U, G), hub(G, H).
 * value(U, V)  :- pair(U, V).
 * value(H, V)  :- pair(U, V), hub(U, H).
 * </pre>
 *
 * Two unknowns of a class meet at its least name, which also gathers its values. So a hub is not
 * needed once a lesser one is known. One that is stored already stays, since the pair that led to
 * the lesser one may rest on it.
 *
 * @param pass tells these nodes from the set's others
 */
record StandIns(EqualitySet set, EqualityNodes program, String pass) {
  String hubs() {
    return name("hub");
  }

  String values() {
    return name("value");
  }

  /**
   * Adds the nodes.
   *
   * @param found terms whose atom 0 gives the pairs
   * @param usable narrows those of an unknown and a value
   * @param needsEveryHub whether a rule can tell one hub from another
   */
  void define(List<Term> found, UnaryOperator<Term> usable, boolean needsEveryHub) {
    Pairs pairs = new Pairs(set.type());
    List<Term> hubs = new ArrayList<>();
    List<Term> values = new ArrayList<>();
    for (Term some : found) {
      Expr hub = new Expr.Field(some.atoms().size(), 1, Type.TEXT);
      for (Pairs.Link link : Pairs.links(some)) {
        if (link.mayRise(set)) {
          hubs.add(link.offering(link.term(), link.from()));
        }
        hubs.add(link.offering(within(link.term(), hubs(), link.from()), hub));
      }
      Term valued = usable.apply(pairs.withValue(some));
      values.add(valued.withHead(List.of(FIRST_NAME, pairs.secondValue())));
      Expr gathering = new Expr.Field(valued.atoms().size(), 1, Type.TEXT);
      values.add(
          within(valued, hubs(), FIRST_NAME).withHead(List.of(gathering, pairs.secondValue())));
    }
    // Without this leap, the least name would take n rounds and n² rows to go down a sorted chain.
    Term known = Term.copying(Atom.scan(hubs()), hubs.get(0).types());
    hubs.add(
        within(known, hubs(), known.head().get(1))
            .withHead(List.of(known.head().get(0), new Expr.Field(1, 1, Type.TEXT))));
    NodeRole role = NodeRole.Kind.STAND_INS.in(set.owner());
    SortKey least = needsEveryHub ? null : SortKey.ascending(1);
    program.putRelation(
        new Node.Distinct(hubs(), role, known.types(), hubs, least, !needsEveryHub));
    program.putRelation(new Node.Distinct(values(), role, values.get(0).types(), values));
  }

  private String name(String part) {
    return NodeRole.Kind.STAND_INS.nameIn(set.owner()) + part + pass;
  }
}
