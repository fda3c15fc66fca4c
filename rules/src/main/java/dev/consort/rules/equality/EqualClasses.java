package dev.consort.rules.equality;

import static dev.consort.rules.equality.Pairs.FIRST_NAME;
import static dev.consort.rules.equality.Pairs.SECOND_NAME;
import static dev.consort.rules.equality.Pairs.outside;
import static dev.consort.rules.equality.Pairs.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Origin;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nodes that turn one set's pairs into classes.
 *
 * <pre>
 * least         each unknown that is paired with another, and the least name in its class
 * overruled     the pairs with a value, in a class for which another value was accepted
 * values        how many values each class has, without those
 * blocked       the unknowns of the classes that have several
 * moved         the other unknowns, unless they are what their class takes
 * replacements  each of those, and the value or the name that it becomes
 * </pre>
 *
 * A replacement is derived along a chain of pairs, and only negates the other nodes. So it rests on
 * just those pairs, which is what proofs show and what trust goes by.
 */
final class EqualClasses {
  private static final Expr JOINED_NAME = new Expr.Field(1, 1, Type.TEXT);

  private final EqualitySet set;
  private final EqualityNodes program;
  private final Pairs pairs;

  EqualClasses(EqualitySet set, EqualityNodes program) {
    this.set = set;
    this.program = program;
    this.pairs = new Pairs(set.type());
  }

  String blocked() {
    return name("blocked");
  }

  String moved() {
    return name("moved");
  }

  String replacements() {
    return NodeRole.Kind.REPLACEMENTS.nameIn(set.owner());
  }

  /** Gives each rule that has accepted pairs a hidden relation of those alone. */
  void noteAcceptances(CopiedPolicies policies) {
    for (String rule : set.rules()) {
      if (policies.accept(rule)) {
        program.putLike(rule, accepted(rule), NodeRole.Kind.CLASSES, List.of());
        policies.copyAcceptances(rule, program.relation(accepted(rule)));
      }
    }
  }

  /** The term, where an unknown and a value are no pair that an acceptance overrules. */
  Term unlessOverruled(Term term, Expr unknown, Expr value) {
    return acceptances().isEmpty() ? term : outside(term, name("overruled"), unknown, value);
  }

  /**
   * Adds the nodes, and gives each rule's conflicts.
   *
   * @param possible per rule, the pairs that it would have if no class were blocked
   */
  List<Governance.Equality> define(List<String> possible) {
    String least = least(name("least"), possible);
    if (!acceptances().isEmpty()) {
      overrule(possible, least);
    }
    block(possible, least);
    if (!set.entries().isEmpty()) {
      move(possible.equals(set.rules()) ? least : least(name("least_certain"), set.rules()));
      replace();
    }
    String covered = covered(possible);
    return IntStream.range(0, possible.size())
        .mapToObj(rule -> conflicts(set.rules().get(rule), possible.get(rule), least, covered))
        .toList();
  }

  private String least(String name, List<String> rules) {
    // Only a name that is less than all its partners spreads, or a sorted chain would take n²
    // steps.
    String outdone = name + "_outdone";
    List<Term> greater = new ArrayList<>();
    eachWay(
        rules,
        (linked, from, to) ->
            greater.add(linked.where(Expr.test(Function.LESS, from, to)).withHead(List.of(to))));
    put(outdone, greater);
    List<Term> terms = new ArrayList<>();
    eachWay(
        rules,
        (linked, from, to) -> {
          terms.add(outside(linked, outdone, from).withHead(List.of(from, from)));
          terms.add(within(linked, name, from).withHead(List.of(to, JOINED_NAME)));
        });
    program.putRelation(
        new Node.Distinct(name, role(), terms.get(0).types(), terms, SortKey.ascending(1)));
    return name;
  }

  private void overrule(List<String> rules, String least) {
    put(name("chosen"), valuesByClass(acceptances(), least).toList());
    put(
        name("overruled"),
        valuesByClass(rules, least)
            .map(term -> outside(term, name("chosen"), term.head().get(0), pairs.secondValue()))
            .map(term -> within(term, name("chosen"), term.head().get(0)))
            .map(term -> term.withHead(List.of(FIRST_NAME, pairs.secondValue())))
            .toList());
  }

  private Stream<Term> valuesByClass(List<String> rules, String least) {
    return rules.stream()
        .flatMap(rule -> byClass(pairs.withValue(rule), least))
        .map(term -> term.withHead(List.of(term.head().get(0), pairs.secondValue())));
  }

  private List<String> acceptances() {
    return set.rules().stream().map(EqualClasses::accepted).filter(program::isRelation).toList();
  }

  private static String accepted(String rule) {
    return NodeRole.Kind.CLASSES.nameIn(rule) + "accepted";
  }

  private void block(List<String> rules, String least) {
    List<Term> valued =
        valuesByClass(rules, least)
            .map(term -> unlessOverruled(term, FIRST_NAME, pairs.secondValue()))
            .toList();
    List<Type> types = valued.get(0).types();
    AggregateCall count = AggregateCall.of("count", List.of(1), types).ofDistinctValues();
    program.put(
        new Node.Aggregate(
            name("values"), role(), types, valued, Grouping.by(List.of(0)), List.of(count)));
    Term several =
        Term.copying(Atom.scan(name("values")), List.of(Type.TEXT))
            .where(Expr.test(Function.GREATER, new Expr.Field(0, 1, Type.INT), Expr.of(1)));
    Term members =
        several
            .joining(Atom.scan(least))
            .where(Pairs.equal(several.head().get(0), JOINED_NAME))
            .withHead(List.of(new Expr.Field(1, 0, Type.TEXT)));
    put(blocked(), List.of(several, members));
  }

  private void move(String least) {
    List<Term> terms = new ArrayList<>();
    for (String rule : set.rules()) {
      Term valued = outside(pairs.withValue(rule), blocked(), FIRST_NAME);
      terms.add(valued.withHead(List.of(FIRST_NAME)));
      terms.add(
          within(valued, least, FIRST_NAME).withHead(List.of(new Expr.Field(2, 1, Type.TEXT))));
    }
    List<Expr> row = program.rowsOf(least).head();
    Term greater =
        program.rowsOf(least).where(Expr.test(Function.NOT_EQUAL, row.get(0), row.get(1)));
    terms.add(outside(greater, blocked(), row.get(0)).withHead(row.subList(0, 1)));
    put(moved(), terms);
  }

  private void replace() {
    List<Term> terms = new ArrayList<>();
    Expr value = new Expr.Field(1, 1, set.type());
    Expr name = new Expr.Field(1, 2, Type.TEXT);
    for (String rule : set.rules()) {
      List<Term> own = new ArrayList<>();
      Term valued = unlessOverruled(pairs.withValue(rule), FIRST_NAME, pairs.secondValue());
      own.add(
          outside(valued, blocked(), FIRST_NAME)
              .withHead(List.of(FIRST_NAME, pairs.secondValue(), Expr.nullOf(Type.TEXT))));
      eachWay(
          List.of(rule),
          (linked, from, to) -> {
            own.add(
                outside(outside(linked, moved(), from), blocked(), from)
                    .where(Expr.test(Function.NOT_EQUAL, from, to))
                    .withHead(List.of(to, Expr.nullOf(set.type()), from)));
            own.add(
                within(linked, replacements(), from)
                    .where(Expr.test(Function.NOT, Expr.test(Function.SAME, name, to)))
                    .withHead(List.of(to, value, name)));
          });
      own.forEach(term -> terms.add(term.from(originOf(program.relation(rule)))));
    }
    program.putRelation(
        new Node.Distinct(
            replacements(),
            NodeRole.Kind.REPLACEMENTS.in(set.owner()),
            terms.get(0).types(),
            terms));
  }

  static Origin originOf(Relation rule) {
    return new Origin(rule.name(), Relation.peerOf(rule.node()), rule.place());
  }

  /** Two values that one unknown is paired with are a conflict of its class, and no second one. */
  private String covered(List<String> rules) {
    List<Term> terms = new ArrayList<>();
    for (String one : rules) {
      for (String other : rules) {
        terms.add(
            within(pairs.withValue(one), blocked(), FIRST_NAME)
                .joining(Atom.scan(other))
                .where(Pairs.equal(FIRST_NAME, new Expr.Field(2, 2, Type.TEXT)))
                .withHead(List.of(pairs.secondValue(), new Expr.Field(2, 1, set.type()))));
      }
    }
    put(name("covered"), terms);
    return name("covered");
  }

  private Governance.Equality conflicts(
      String rule, String possible, String least, String covered) {
    Expr noValue = Expr.nullOf(set.type());
    Term ofValues = outside(pairs.ofValues(rule), covered, pairs.firstValue(), pairs.secondValue());
    List<Term> contested = new ArrayList<>(List.of(led(Expr.nullOf(Type.TEXT), ofValues)));
    byClass(pairs.all(possible), least)
        .forEach(term -> contested.add(within(term, blocked(), FIRST_NAME)));
    List<Term> open =
        new ArrayList<>(List.of(ofValues.withHead(contested.get(0).head().subList(0, 3))));
    contested.stream()
        .skip(1)
        .forEach(term -> open.add(term.withHead(List.of(term.head().get(0), noValue, noValue))));
    String name = NodeRole.Kind.CLASSES.nameIn(rule) + "open";
    program.put(new Node.Distinct(name, NodeRole.Kind.CLASSES.in(rule), open.get(0).types(), open));
    return new Governance.Equality(rule, contested, name);
  }

  /** Some pairs, each after the least name in the class of its first side. */
  private static Stream<Term> byClass(Term some, String least) {
    return Stream.of(
        led(JOINED_NAME, within(some, least, FIRST_NAME)),
        led(FIRST_NAME, outside(some, least, FIRST_NAME)));
  }

  private static Term led(Expr first, Term term) {
    return term.withHead(Stream.concat(Stream.of(first), term.head().stream()).toList());
  }

  private interface Link {
    void between(Term linked, Expr from, Expr to);
  }

  private void eachWay(List<String> rules, Link link) {
    for (String rule : rules) {
      link.between(pairs.ofUnknowns(rule), FIRST_NAME, SECOND_NAME);
      link.between(pairs.ofUnknowns(rule), SECOND_NAME, FIRST_NAME);
    }
  }

  private void put(String name, List<Term> terms) {
    program.put(new Node.Distinct(name, role(), terms.get(0).types(), terms));
  }

  private NodeRole role() {
    return NodeRole.Kind.CLASSES.in(set.owner());
  }

  private String name(String part) {
    return NodeRole.Kind.CLASSES.nameIn(set.owner()) + part;
  }
}
