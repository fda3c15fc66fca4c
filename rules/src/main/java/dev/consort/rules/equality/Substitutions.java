package dev.consort.rules.equality;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Replaces merged unknowns where they enter, one column at a time. Every other rule then reads
 * merged rows, and needs no change.
 *
 * <pre>
 * before   r(K, U) :- body.
 * after    r#unmerged(K, U) :- body.
 *          r(K, V) :- r#unmerged(K, U), replacements(U, V).
 *          r(K, U) :- r#unmerged(K, U), !replacements(U, _).
 * </pre>
 */
final class Substitutions {

  /** A node that replaces the unknowns of one set, in one column of its input. */
  private record Substitution(String input, int column, EqualitySet set) {}

  private final EqualityNodes program;
  private final Map<String, Substitution> byNode = new HashMap<>();

  /** By node, the one that replaces unknowns in its rows. */
  private final Map<String, String> replacing = new HashMap<>();

  /** By node, the entry whose rules it holds, where that is no longer the entry itself. */
  private final Map<String, String> entries = new TreeMap<>();

  Substitutions(EqualityNodes program, List<EqualitySet> sets) {
    this.program = program;
    sets.forEach(set -> set.entryNodes().forEach(node -> entries.put(node, node)));
  }

  /** Adds a set's substitutions, and gives their nodes. */
  List<String> add(EqualitySet set) {
    List<String> added = new ArrayList<>();
    for (RelationSlot entry : set.entries()) {
      List<String> holders =
          entries.keySet().stream().filter(node -> entry.node().equals(entries.get(node))).toList();
      holders.forEach(holder -> split(new RelationSlot(holder, entry.column()), set));
      added.addAll(holders);
    }
    return added;
  }

  /** The node in whose rows this one replaces unknowns, if it does. */
  Optional<String> inputOf(String node) {
    return Optional.ofNullable(byNode.get(node)).map(Substitution::input);
  }

  /**
   * Lets a node's rules read unmerged rows, if they only copy the merged columns into columns that
   * are replaced after them. The relation stays as it is, and its rules serve as evidence too.
   *
   * @param changed the nodes that hold merged unknowns
   * @param isPlain whether a node has no key and no policy
   * @return whether it did
   */
  boolean postpone(String name, Set<String> changed, Predicate<String> isPlain) {
    Node node = program.node(name);
    List<Substitution> later = new ArrayList<>();
    for (String input = name; replacing.containsKey(input); input = replacing.get(input)) {
      later.add(Objects.requireNonNull(byNode.get(replacing.get(input))));
    }
    List<Term> terms = new ArrayList<>();
    for (Term term : node.input()) {
      Term moved = term;
      for (int atom = 0; atom < term.atoms().size(); atom++) {
        while (moved.atoms().get(atom) instanceof Atom.Read read
            && changed.contains(read.table().node())) {
          String source = read.table().node();
          Substitution passed = byNode.get(source);
          if (passed == null
              || later.isEmpty()
              || !isPlain.test(source)
              || !onlyCopies(term, atom, name, passed, later)) {
            return false;
          }
          moved = moved.withAtom(atom, Atom.scan(passed.input()));
        }
      }
      terms.add(moved);
    }
    program.put(node.withInput(terms));
    return true;
  }

  private boolean onlyCopies(
      Term term, int atom, String node, Substitution passed, List<Substitution> later) {
    List<Expr> cell =
        cell(
            Expr.fields(atom, program.node(passed.input()).types()),
            passed.input(),
            passed.column());
    long copies =
        later.stream()
            .filter(each -> each.set().equals(passed.set()))
            .filter(each -> cell(term.head(), node, each.column()).equals(cell))
            .count();
    return term.expressions().flatMap(Expr::fields).filter(cell::contains).count() == 2 * copies;
  }

  private List<Expr> cell(List<Expr> row, String node, int column) {
    return List.of(row.get(column), row.get(program.hidden(new RelationSlot(node, column))));
  }

  /** Unknowns enter through a copy of a node's rules as they do through the node. */
  void noteCopy(String node, String copy) {
    Optional.ofNullable(entries.get(node)).ifPresent(entry -> entries.put(copy, entry));
  }

  /** The row of atom 0, with another value or unknown in one slot. */
  private List<Expr> rowWith(RelationSlot slot, Expr value, Expr name) {
    List<Expr> row = new ArrayList<>(program.rowsOf(slot.node()).head());
    row.set(slot.column(), value);
    row.set(program.hidden(slot), name);
    return row;
  }

  private void split(RelationSlot slot, EqualitySet set) {
    Node node = program.node(slot.node());
    String input = NodeRole.Kind.UNMERGED.nameIn(node.name()) + set.tag() + slot.column();
    program.putLike(node.name(), input, NodeRole.Kind.UNMERGED, node.input());
    noteCopy(node.name(), input);
    entries.remove(node.name());
    replacing.put(input, node.name());

    EqualClasses classes = new EqualClasses(set, program);
    Term rows = program.rowsOf(input);
    Expr name = rows.head().get(program.hidden(slot));
    Term replaced =
        Pairs.within(rows, classes.replacements(), name)
            .withHead(
                rowWith(slot, new Expr.Field(1, 1, set.type()), new Expr.Field(1, 2, Type.TEXT)));
    program.put(
        node.withInput(List.of(Pairs.outside(rows, classes.replacements(), name), replaced)));
    byNode.put(node.name(), new Substitution(input, slot.column(), set));
  }
}
