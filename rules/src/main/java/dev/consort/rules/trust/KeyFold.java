package dev.consort.rules.trust;

import static dev.consort.rules.trust.GovernedNodes.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Puts together the candidates that share a value of one key. They are numbered as the leaves of a
 * binary tree, and each inner node joins its two children unless they clash. So the root exists
 * just if no column holds two values, and each of its derivations uses one derivation of every
 * part.
 *
 * <pre>
 * patchy(K)           :- candidate(R), R has the key K and a blank, K is claimed twice.
 * parts(R, D)         :- candidate(R, D), patchy(key of R).
 * pieces(R)           :- parts(R, _), no row with its key is accepted.
 * numbered(R, I, N)      R is the I-th of the N pieces with its key
 * fold(R, D, N+I-1)   :- parts(R, D), numbered(R, I, N).
 * fold(R+S, D+E, P)   :- fold(R, D, 2P), fold(S, E, 2P+1), R and S do not clash.
 * </pre>
 *
 * A place in the tree is stored as its parent and its side, so that siblings join by equality.
 */
final class KeyFold {
  private final Rivalry rivalry;
  private final Relation relation;
  private final KeyContest contest;
  private final GovernedNodes definitions;
  private final List<Type> marked;

  KeyFold(Rivalry rivalry, KeyContest contest, Marking marking, GovernedNodes definitions) {
    this.rivalry = rivalry;
    this.relation = rivalry.relation();
    this.contest = contest;
    this.definitions = definitions;
    this.marked = marking.markedTypes(relation);
  }

  Rivalry rivalry() {
    return rivalry;
  }

  /**
   * Adds the keys at which some of these rows have a blank. Distinct rows without one always clash.
   */
  void findBlanks(Term rivals) {
    definitions.set(
        rivalry.name("patchy"),
        guide(),
        rivals.where(rivalry.hasBlank(0)).withHead(rivalry.keyOf(0)));
  }

  /** A term whose atom 0 reads rows of the relation, where {@link #findBlanks} found their key. */
  Term patchy(Term rows) {
    return within(rows, rivalry.keyOf(0), rivalry.name("patchy"));
  }

  /**
   * Adds the tree.
   *
   * @param eligible narrows a term over candidates to those that may merge
   * @param fewest how many pieces it takes
   */
  void define(UnaryOperator<Term> eligible, int fewest) {
    List<Type> types = relation.storedTypes();
    NodeRole merged = NodeRole.Kind.MERGED.in(relation.node());
    // Only this node reads the candidates, so a change at any other key never reaches the
    // recursion.
    String parts =
        definitions.set(
            rivalry.name("parts"),
            merged,
            patchy(Term.copying(Atom.scan(Marking.derived(relation.node())), marked)));
    definitions.set(
        pieces(), guide(), contest.unlessKeyIsAccepted(eligible.apply(contest.rowsOf(parts))));
    String numbered = rivalry.name("numbered");
    definitions.add(
        new Node.Window(
            numbered,
            guide(),
            types,
            List.of(contest.rowsOf(pieces())),
            rivalry.key(),
            List.of(
                WindowCall.of("row_number", List.of(), 1, List.of(), Frame.DEFAULT, types),
                WindowCall.of(
                    AggregateCall.of("count", List.of(), types),
                    List.of(),
                    Frame.DEFAULT,
                    types))));

    Expr count = new Expr.Field(1, types.size() + 1, Type.INT);
    Expr leaf =
        Functions.call(
            "+", count, Functions.call("-", new Expr.Field(1, types.size(), Type.INT), Expr.of(1)));
    Term leaves =
        within(Term.copying(Atom.scan(parts), marked), rivalry.row(0), numbered)
            .where(Expr.test(Function.GREATER_OR_EQUAL, count, Expr.of(fewest)));
    definitions.set(fold(), merged, at(leaves, leaf), at(joined(), parent(0)));
  }

  String pieces() {
    return rivalry.name("pieces");
  }

  /** The rows that whole groups give, with their marks, as atom 0. */
  Term roots() {
    return Term.copying(Atom.scan(fold()), marked)
        .where(Expr.test(Function.EQUAL, parent(0), Expr.of(0)));
  }

  private Term joined() {
    List<Expr> left = Expr.fields(0, marked);
    List<Expr> right = Expr.fields(1, marked);
    List<Expr> head = new ArrayList<>(left);
    for (int column : rivalry.others()) {
      Expr value = call(Function.COALESCE, left.get(column), right.get(column));
      head.set(column, value);
      for (int hidden : relation.withHidden(List.of(column)).stream().skip(1).toList()) {
        Expr leastName = call(Function.LEAST, left.get(hidden), right.get(hidden));
        head.set(
            hidden,
            new Expr.Call(
                Function.CASE,
                List.of(Expr.test(Function.IS_NULL, value), leastName, Expr.nullOf(Type.TEXT)),
                Type.TEXT));
      }
    }
    for (int mark = relation.storedTypes().size(); mark < marked.size(); mark++) {
      head.set(mark, Expr.test(Function.OR, left.get(mark), right.get(mark)));
    }
    return Term.of(List.of(Atom.scan(fold()), Atom.scan(fold())), rivalry.sameKey(0, 1), head)
        .where(
            List.of(
                Expr.test(Function.EQUAL, parent(0), parent(1)),
                Expr.test(Function.EQUAL, side(0), Expr.of(0)),
                Expr.test(Function.EQUAL, side(1), Expr.of(1)),
                Expr.test(Function.NOT, rivalry.clash(0, 1))));
  }

  private static Term at(Term rows, Expr place) {
    return rows.giving(Functions.call("/", place, Expr.of(2)).attempted())
        .giving(Functions.call("%", place, Expr.of(2)).attempted());
  }

  private Expr parent(int atom) {
    return new Expr.Field(atom, marked.size(), Type.INT);
  }

  private Expr side(int atom) {
    return new Expr.Field(atom, marked.size() + 1, Type.INT);
  }

  private NodeRole guide() {
    return NodeRole.Kind.MERGEABLE.in(relation.node());
  }

  private String fold() {
    return rivalry.name("fold");
  }

  private static Expr call(Function function, Expr left, Expr right) {
    return new Expr.Call(function, List.of(left, right), left.type());
  }
}
