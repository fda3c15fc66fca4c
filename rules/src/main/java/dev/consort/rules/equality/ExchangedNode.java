package dev.consort.rules.equality;

import static dev.consort.rules.equality.Pairs.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A node with the rows of another, in which the unknown of one column is also there as each of its
 * {@link StandIns}.
 *
 * <pre>
 * exchanged(K, U, U) :- r(K, U).
 * exchanged(K, H, U) :- r(K, U), hub(U, H).
 * exchanged(K, V, U) :- r(K, U), value(U, V) or hub(U, H), value(H, V).
 * </pre>
 *
 * The unknown's own name follows the input's columns. If a rule copies the column, the name comes
 * once more, and is null beside a value. The rule copies that, so that what it gives does not
 * depend on which hubs are stored.
 *
 * @param model the relation whose rows these are
 * @param relation this node, with the added columns among its hidden ones
 */
record ExchangedNode(
    String model,
    String input,
    Relation relation,
    int column,
    boolean isCopied,
    List<EqualitySet> sets) {
  /** Some stand-ins, and the unknowns to which they apply. */
  record Offer(StandIns standIns, BiFunction<Term, Expr, Term> narrowing) {}

  static ExchangedNode of(
      String model,
      Relation input,
      String tag,
      int column,
      boolean isCopied,
      List<EqualitySet> sets) {
    String name =
        NodeRole.Kind.EQUATED.nameIn(input.node()) + tag + "#" + column + (isCopied ? "c" : "");
    List<Integer> unknowns = new ArrayList<>(input.unknowns());
    unknowns.addAll(Collections.nCopies(isCopied ? 2 : 1, column));
    return new ExchangedNode(
        model,
        input.node(),
        new Relation(name, input.kind(), input.columns(), unknowns, input.place()),
        column,
        isCopied,
        sets);
  }

  String name() {
    return relation.node();
  }

  /** In an atom that reads this node or a later exchange of it, the unknown's own name. */
  Expr ownName(int atom) {
    return new Expr.Field(atom, inputWidth(), Type.TEXT);
  }

  /** The name that a rule copies. */
  Expr copiedName(int atom) {
    return new Expr.Field(atom, inputWidth() + 1, Type.TEXT);
  }

  /** The input's row, from one of this node. */
  List<Expr> undone(List<Expr> row) {
    Expr name = row.get(inputWidth());
    Expr value = row.get(column);
    Expr wasValue = Expr.test(Function.IS_NULL, name);
    return replaced(
        row.subList(0, inputWidth()),
        new Expr.Call(
            Function.CASE, List.of(wasValue, value, Expr.nullOf(value.type())), value.type()),
        name);
  }

  /** Its terms over some node with the input's columns. */
  List<Term> terms(String read, List<Offer> offers) {
    Term rows = Term.copying(Atom.scan(read), relation.storedTypes().subList(0, inputWidth()));
    Expr name = rows.head().get(hidden());
    Type type = rows.types().get(column);
    List<Term> terms = new ArrayList<>(List.of(giving(rows, rows.head(), name)));
    for (Offer offer : offers) {
      Term some = offer.narrowing().apply(rows, name);
      Term led = within(some, offer.standIns().hubs(), name);
      Expr hub = new Expr.Field(some.atoms().size(), 1, Type.TEXT);
      terms.add(giving(led, replaced(rows.head(), Expr.nullOf(type), hub), name));
      // A column of another type has had its values from the rule that cast them.
      if (offer.standIns().set().type().equals(type)) {
        terms.add(withValues(some, offer.standIns(), name));
        terms.add(withValues(led, offer.standIns(), hub));
      }
    }
    return terms;
  }

  private Term withValues(Term rows, StandIns standIns, Expr holder) {
    Expr value = new Expr.Field(rows.atoms().size(), 1, standIns.set().type());
    Expr noName = Expr.nullOf(Type.TEXT);
    return giving(
        within(rows, standIns.values(), holder), replaced(rows.head(), value, noName), noName);
  }

  private Term giving(Term rows, List<Expr> row, Expr copiedName) {
    Term named = rows.withHead(row).giving(new Expr.Field(0, hidden(), Type.TEXT));
    return isCopied ? named.giving(copiedName) : named;
  }

  private List<Expr> replaced(List<Expr> row, Expr value, Expr name) {
    List<Expr> replaced = new ArrayList<>(row);
    replaced.set(column, value);
    replaced.set(hidden(), name);
    return replaced;
  }

  private int hidden() {
    return relation.withHidden(List.of(column)).get(1);
  }

  private int inputWidth() {
    return relation.storedTypes().size() - (isCopied ? 2 : 1);
  }
}
