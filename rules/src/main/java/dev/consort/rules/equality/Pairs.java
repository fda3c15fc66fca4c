package dev.consort.rules.equality;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.rules.checking.Fitting;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns of an equality's relation, read as atom 0. Each side is a value or else the name of
 * an unknown. An unknown comes before a value, and otherwise the lesser side comes first.
 */
record Pairs(Type type) {
  static final Expr FIRST_NAME = new Expr.Field(0, 2, Type.TEXT);
  static final Expr SECOND_NAME = new Expr.Field(0, 3, Type.TEXT);

  Expr firstValue() {
    return new Expr.Field(0, 0, type);
  }

  Expr secondValue() {
    return new Expr.Field(0, 1, type);
  }

  /** The pairs of two unknowns that a term gives, read in one direction. */
  record Link(Term term, Expr from, Expr to) {
    /** Whether it can lead to a greater name. Only an accepted pair can be out of order. */
    boolean mayRise(EqualitySet set) {
      return from.equals(FIRST_NAME) || set.hasAcceptances();
    }

    /** Where it leads, with a name that the joined term offers, if that is less. */
    Term offering(Term joined, Expr name) {
      return joined.where(Expr.test(Function.LESS, name, to)).withHead(List.of(to, name));
    }
  }

  static List<Link> links(Term pairs) {
    Term linked = pairs.where(present(FIRST_NAME)).where(present(SECOND_NAME));
    return List.of(
        new Link(linked, FIRST_NAME, SECOND_NAME), new Link(linked, SECOND_NAME, FIRST_NAME));
  }

  /** Those of an unknown and a value. */
  Term withValue(Term pairs) {
    return pairs.where(present(FIRST_NAME)).where(present(secondValue()));
  }

  Term withValue(String node) {
    return withValue(all(node));
  }

  Term ofValues(String node) {
    return all(node).where(Functions.call("<>", firstValue(), secondValue()));
  }

  Term all(String node) {
    return Term.copying(Atom.scan(node), List.of(type, type, Type.TEXT, Type.TEXT));
  }

  /** A rule's pairs in their order, without those that are alike or have a null. */
  static List<Term> ordered(Term rule) {
    List<Expr> head = rule.head();
    if (head.stream().allMatch(Fitting::isNull)) {
      // It only guards a generator, and must still get to fail.
      return List.of(rule);
    }
    List<Expr> swapped = List.of(head.get(1), head.get(0), head.get(3), head.get(2));
    return SelfJoin.of(rule).isPresent()
        ? List.of(inOrder(rule))
        : List.of(inOrder(rule), inOrder(rule.withHead(swapped)));
  }

  private static Term inOrder(Term rule) {
    List<Expr> head = rule.head();
    Expr beforeValue = Expr.test(Function.AND, present(head.get(2)), present(head.get(1)));
    Expr lesser =
        Expr.test(
            Function.OR,
            Expr.test(Function.LESS, head.get(2), head.get(3)),
            Functions.call("<", head.get(0), head.get(1)));
    return rule.where(Expr.test(Function.OR, beforeValue, lesser));
  }

  static Expr present(Expr value) {
    return Expr.test(Function.IS_NOT_NULL, value);
  }

  static Expr equal(Expr left, Expr right) {
    return Expr.test(Function.EQUAL, left, right);
  }

  /** The term, where a node has no row that begins with these values. */
  static Term outside(Term term, String node, Expr... values) {
    return term.joining(Atom.absent(Table.rows(node), beginning(term, values)));
  }

  /** The term, joined with the rows of a node that begin with these values. */
  static Term within(Term term, String node, Expr... values) {
    return term.joining(Atom.scan(node)).where(beginning(term, values));
  }

  private static List<Expr> beginning(Term term, Expr... values) {
    return IntStream.range(0, values.length)
        .mapToObj(
            column ->
                equal(
                    values[column],
                    new Expr.Field(term.atoms().size(), column, values[column].type())))
        .toList();
  }
}
