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
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Carries marks through terms: from the marked rows that a term reads, to the rows that it gives.
 *
 * @param merged per relation whose keys can put new rows together, the node of those
 */
record Marking(
    Reliance reliance,
    Map<String, Relation> relations,
    KeyedCycles cycles,
    Set<String> keyed,
    List<Governance.Key> keys,
    Map<String, String> merged) {
  static String derived(String node) {
    return NodeRole.Kind.DERIVED.nameIn(node);
  }

  static String standing(String node, Certainty certainty) {
    return NodeRole.Kind.STANDING.nameIn(node) + "_" + certainty;
  }

  /** The node that a relation's rules define, with its marks. */
  String candidates(String node, Certainty certainty) {
    if (certainty != Certainty.CERTAIN) {
      return NodeRole.Kind.KEY.nameIn(node) + "_" + certainty;
    }
    return hasDerived(node) ? derived(node) : node;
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
    return GovernedNodes.any(marks);
  }

  /**
   * One of a relation's terms, over the nodes that can answer its questions. Within a cycle through
   * a key, it reads the standing candidates of the same certainty.
   */
  Term reading(
      String reader, Term term, List<Ground> questions, List<String> cycle, Certainty certainty) {
    Term moved = term;
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Scan scan) {
        String node = scan.table().node();
        if (cycles.areTogether(reader, node)) {
          moved = moved.withAtom(atom, Atom.scan(candidates(node, certainty)));
          if (keyed.contains(node) && certainty != Certainty.CONCEIVABLE) {
            moved =
                GovernedNodes.within(
                    moved,
                    Expr.fields(atom, relation(node).storedTypes()),
                    standing(node, certainty));
          }
        } else if (cycle.contains(node) && hasDerived(node)) {
          moved = moved.withAtom(atom, Atom.scan(derived(node)));
        } else if (!Collections.disjoint(questions, reliance.marks(node))) {
          moved =
              merged.containsKey(node)
                  ? moved.withAtom(atom, Atom.scan(NodeRole.Kind.PRESENT.nameIn(node)))
                  : withoutLost(
                      moved.withAtom(atom, Atom.scan(derived(node))), atom, relation(node));
        }
      }
    }
    return moved;
  }

  /** The first columns of a relation's rows once its keys are settled. */
  List<Term> present(Relation relation, List<Type> types) {
    Term winning =
        withoutLost(Term.copying(Atom.scan(derived(relation.node())), types), 0, relation);
    String made = merged.get(relation.node());
    return made == null ? List.of(winning) : List.of(winning, Term.copying(Atom.scan(made), types));
  }

  private Term withoutLost(Term term, int atom, Relation relation) {
    Term winning = term;
    for (Governance.Key key : keys) {
      if (key.relation().equals(relation.node())) {
        winning =
            GovernedNodes.outside(winning, Expr.fields(atom, relation.storedTypes()), key.lost());
      }
    }
    return winning;
  }

  boolean hasDerived(String node) {
    return !reliance.marks(node).isEmpty() || keyed.contains(node);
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
