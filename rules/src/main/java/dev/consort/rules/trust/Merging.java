package dev.consort.rules.trust;

import static dev.consort.rules.trust.GovernedNodes.outside;
import static dev.consort.rules.trust.GovernedNodes.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Lets the candidates of one relation's keys merge where they do not disagree. A group that merges
 * takes no part in any contest, and its rows give way to the one that its {@link KeyFold} gives.
 *
 * <pre>
 * r("Pan", "Hominidae", null).   r("Pan", null, "Primates").   key r(species).
 *
 * merges("Pan", "Hominidae", "Primates")
 * </pre>
 *
 * Under several keys, a group does not merge if its row would have a rival under another key.
 */
final class Merging {
  private final Relation relation;
  private final Curation curation;
  private final GovernedNodes definitions;
  private final List<Rivalry> keys;
  private final Map<Rivalry, KeyFold> folds =
      new TreeMap<>(Comparator.comparing(key -> key.name("")));

  Merging(List<Rivalry> keys, Curation curation, GovernedNodes definitions) {
    this.relation = keys.get(0).relation();
    this.keys = keys;
    this.curation = curation;
    this.definitions = definitions;
  }

  /** Takes in a key whose candidates can merge. All must be added before any contest is settled. */
  void add(KeyFold fold) {
    folds.put(fold.rivalry(), fold);
  }

  /** Adds each key's set of the rows that its groups merge into. */
  void define() {
    folds.forEach(
        (key, fold) -> {
          Term proposed = fold.roots().withHead(key.row(0));
          definitions.set(
              merges(key),
              NodeRole.Kind.MERGEABLE.in(relation.node()),
              keys.size() == 1 ? proposed : outside(proposed, key.row(0), opposed(key, proposed)));
        });
  }

  /** The empty text for a key under which nothing merges. */
  String merges(Rivalry key) {
    return folds.containsKey(key) ? key.name("merges") : "";
  }

  /** A term whose atom 0 reads rows of the relation, where they are in no group that merges. */
  Term unmerged(Term rows) {
    Term left = rows;
    for (Rivalry key : folds.keySet()) {
      left =
          left.joining(Atom.absent(Table.rows(merges(key)), key.sameKey(0, left.atoms().size())));
    }
    return left;
  }

  /** The candidates that give way to a merged row under a key. */
  Optional<Term> absorbed(Rivalry key) {
    return Optional.ofNullable(folds.get(key))
        .map(
            fold -> rows(fold.pieces()).joining(Atom.scan(merges(key))).where(key.areRivals(0, 1)));
  }

  /**
   * Adds the merged rows that are no candidates themselves and are not rejected, with their marks.
   * There are none unless a key leaves two columns to fill.
   */
  Optional<String> newRows() {
    List<Term> terms = new ArrayList<>();
    List<Rivalry> earlier = new ArrayList<>();
    folds.forEach(
        (key, fold) -> {
          if (key.others().size() > 1) {
            Term made =
                outside(
                    keys.size() == 1 ? fold.roots() : within(fold.roots(), key.row(0), merges(key)),
                    key.row(0),
                    fold.pieces());
            // One group can merge under several keys, and must count once.
            for (Rivalry other : earlier) {
              made = outside(made, key.row(0), merges(other));
            }
            terms.add(curation.withoutRejected(made));
            earlier.add(key);
          }
        });
    NodeRole.Kind kind = NodeRole.Kind.MERGED;
    return terms.isEmpty()
        ? Optional.empty()
        : Optional.of(
            definitions.set(
                kind.nameIn(relation.node()),
                kind.in(relation.node()),
                terms.toArray(Term[]::new)));
  }

  /**
   * Adds the proposed rows that share another key with a candidate or a proposal outside their
   * group.
   */
  private String opposed(Rivalry key, Term proposed) {
    List<Term> rivals = new ArrayList<>(List.of(rows(Marking.derived(relation.node()))));
    folds.values().forEach(fold -> rivals.add(fold.roots()));
    List<Term> terms = new ArrayList<>();
    for (Rivalry other : keys.stream().filter(each -> !each.equals(key)).toList()) {
      for (Term rival : rivals) {
        terms.add(
            proposed
                .joining(rival.atoms().get(0))
                .where(
                    rival.conditions().stream()
                        .map(
                            each ->
                                each.substitute(
                                    field -> new Expr.Field(1, field.column(), field.type())))
                        .toList())
                .where(other.hasKey(0))
                .where(other.sameKey(0, 1))
                .where(Expr.test(Function.NOT, GovernedNodes.all(key.sameKey(0, 1)))));
      }
    }
    return definitions.set(key.name("opposed"), key.role(), terms.toArray(Term[]::new));
  }

  private Term rows(String node) {
    return Term.copying(Atom.scan(node), relation.storedTypes());
  }
}
