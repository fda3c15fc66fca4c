package dev.consort.rules.equality;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What one layer's equalities read in place of the relations that they change: the same rules over
 * unmerged rows, without keys. A node that reads nothing merged serves as it is.
 *
 * <p>Where merges can give more pairs, a row is also there with each thing that its unknown is
 * paired with. The rules then join across merges, in an ordinary recursion.
 */
final class Evidence {
  /** Which pairs a row's unknown is exchanged by. */
  enum Reach {
    NONE,
    /** All, even where that brings two values into a class. */
    POSSIBLE,
    /** Those of the classes that are not blocked. */
    CERTAIN
  }

  private final EqualityLayers.Layer layer;
  private final EqualityNodes program;
  private final Substitutions substitutions;
  private final Set<String> changed;
  private final CopiedPolicies policies;
  private final Reach reach;
  private final Set<String> named = new HashSet<>();
  private final Deque<String> undefined = new ArrayDeque<>();

  /** {@code changed} are the nodes that the layer's substitutions reach. */
  Evidence(
      EqualityLayers.Layer layer,
      EqualityNodes program,
      Substitutions substitutions,
      Set<String> changed,
      CopiedPolicies policies,
      Reach reach) {
    this.layer = layer;
    this.program = program;
    this.substitutions = substitutions;
    this.changed = changed;
    this.policies = policies;
    this.reach = reach;
  }

  /** Makes the layer's rules read the evidence. The possible pairs go into copies of them. */
  void define() {
    for (EqualitySet set : layer.sets()) {
      for (String rule : set.rules()) {
        if (reach == Reach.POSSIBLE) {
          copyOf(rule);
        } else {
          program.put(program.node(rule).mapTables(this::read));
        }
      }
    }
    while (!undefined.isEmpty()) {
      define(undefined.remove());
    }
  }

  /** The node of a rule's pairs. */
  String pairsOf(String rule) {
    return reach == Reach.POSSIBLE ? nameOf(rule) : rule;
  }

  private Table read(Table table) {
    String node = table.node();
    Substitutions.Substitution passed = substitutions.at(node).orElse(null);
    if (!changed.contains(node)) {
      return table;
    }
    return passed != null && !exchanges(passed) && !policies.filter(node)
        ? read(Table.rows(passed.input()))
        : Table.rows(copyOf(node));
  }

  private boolean exchanges(Substitutions.Substitution substitution) {
    return reach != Reach.NONE && layer.sets().contains(substitution.set());
  }

  private String copyOf(String node) {
    if (named.add(node)) {
      undefined.add(node);
    }
    return nameOf(node);
  }

  private String nameOf(String node) {
    EqualitySet first = layer.sets().get(0);
    return NodeRole.Kind.EQUATED.nameIn(node)
        + (Relation.peerOf(node).equals(first.author()) ? first.tag() : first.owner())
        + (reach == Reach.POSSIBLE ? "#possible" : "");
  }

  private void define(String node) {
    Substitutions.Substitution passed = substitutions.at(node).orElse(null);
    List<Term> written =
        passed == null ? program.node(node).input() : List.of(program.rowsOf(passed.input()));
    // What fails here is either no row of the relation, or fails there too.
    List<Term> terms =
        written.stream()
            .map(term -> term.mapTables(this::read).withoutFailures())
            .collect(Collectors.toCollection(ArrayList::new));
    if (passed != null && exchanges(passed)) {
      passed.set().rules().forEach(rule -> terms.addAll(exchanging(node, passed, rule)));
    }
    program.putLike(node, nameOf(node), NodeRole.Kind.EQUATED, terms);
    substitutions.noteCopy(node, nameOf(node));
    policies.copy(node, program.relation(nameOf(node)));
  }

  private List<Term> exchanging(String node, Substitutions.Substitution passed, String rule) {
    RelationSlot slot = new RelationSlot(node, passed.column());
    Term rows = Term.copying(Atom.scan(nameOf(node)), program.node(node).types());
    Expr name = rows.head().get(program.hidden(slot));
    List<Term> terms = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      Expr otherValue = new Expr.Field(1, 1 - side, passed.set().type());
      Expr otherName = new Expr.Field(1, 3 - side, Type.TEXT);
      Term term =
          rows.joining(Atom.scan(pairsOf(rule)))
              .where(Pairs.equal(name, new Expr.Field(1, 2 + side, Type.TEXT)))
              .withHead(substitutions.rowWith(slot, otherValue, otherName))
              .from(EqualClasses.originOf(program.relation(rule)));
      EqualClasses classes = new EqualClasses(passed.set(), program);
      terms.add(
          reach == Reach.CERTAIN
              ? classes.unlessOverruled(
                  Pairs.outside(term, classes.blocked(), name), name, otherValue)
              : term);
    }
    return terms;
  }
}
