package dev.consort.rules.trust;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Policies.Ground;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Carries marks through terms: from the marked rows that a term reads, to the rows that it gives.
 */
record Marking(Reliance reliance, Map<String, Relation> relations, List<Governance.Key> keys) {
  static String derived(String node) {
    return NodeRole.Kind.DERIVED.nameIn(node);
  }

  Term marked(Relation relation, Term term, Function<Ground, Expr> restsOn) {
    return term.withHead(
        Stream.concat(term.head().stream(), reliance.marks(relation.node()).stream().map(restsOn))
            .toList());
  }

  /** Whether a derivation by the term, as {@link #reading} redirects it, rests on a ground. */
  Expr restsOn(String node, Term term, Ground ground) {
    if (reliance.isSettled(node, term, ground)) {
      return Expr.of(true);
    }
    List<Expr> marks = new ArrayList<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Scan scan) {
        int mark = reliance.marks(scan.table().node()).indexOf(ground);
        if (mark >= 0) {
          marks.add(
              new Expr.Field(
                  atom, relation(scan.table().node()).storedTypes().size() + mark, Type.BOOL));
        }
      }
    }
    return Definitions.any(marks);
  }

  /**
   * The term over the nodes that can answer its questions. Within a cycle it sees every candidate.
   */
  Term reading(Term term, List<Ground> questions, List<String> cycle) {
    Term moved = term;
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Scan scan) {
        String node = scan.table().node();
        if (cycle.contains(node) && hasDerived(node)) {
          moved = moved.withAtom(atom, Atom.scan(derived(node)));
        } else if (!Collections.disjoint(questions, reliance.marks(node))) {
          moved = withoutLost(moved.withAtom(atom, Atom.scan(derived(node))), atom, relation(node));
        }
      }
    }
    return moved;
  }

  Term withoutLost(Term term, int atom, Relation relation) {
    Term winning = term;
    for (Governance.Key key : keys) {
      if (key.relation().equals(relation.node())) {
        winning =
            Definitions.outside(winning, Expr.fields(atom, relation.storedTypes()), key.lost());
      }
    }
    return winning;
  }

  boolean hasDerived(String node) {
    return !reliance.marks(node).isEmpty()
        || keys.stream().anyMatch(key -> key.relation().equals(node));
  }

  List<Type> markedTypes(Relation relation) {
    return Stream.concat(
            relation.storedTypes().stream(),
            reliance.marks(relation.node()).stream().map(mark -> Type.BOOL))
        .toList();
  }

  Term markedAsOwn(Relation relation, Term accepted) {
    return marked(
        relation, accepted, ground -> Expr.of(ground.equals(reliance.writerOf(relation.node()))));
  }

  private Relation relation(String node) {
    return Objects.requireNonNull(relations.get(node), node);
  }
}
