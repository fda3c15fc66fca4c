package dev.consort.rules.equality;

import static dev.consort.rules.equality.Pairs.FIRST_NAME;
import static dev.consort.rules.equality.Pairs.outside;
import static dev.consort.rules.equality.Pairs.within;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.Governance;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nodes that turn one set's pairs into classes.
 *
 * <pre>
 * least         each unknown whose class has a lesser one, and the least name in that class
 * overruled     the pairs with a value, in a class for which another value was accepted
 * values        how many values each class has, without those
 * blocked       the unknowns of the classes that have several
 * replacements  each other unknown, and the value or the name that it becomes, if not itself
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

  String least() {
    return name("least");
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

  /** The unknowns whose classes have a value that is not theirs to take. */
  List<Term> contested() {
    return (acceptances().isEmpty()
            ? Stream.of(blocked())
            : Stream.of(blocked(), name("overruled")))
        .map(node -> Term.copying(Atom.scan(node), List.of(Type.TEXT)))
        .toList();
  }

  /**
   * Adds the nodes, and gives each rule's conflicts.
   *
   * @param possible per rule, the pairs that it would have if no class were blocked
   * @param feedsBack whether the set has {@link StandIns} and a {@link SecondPass}
   */
  List<Governance.Equality> define(List<String> possible, boolean feedsBack) {
    if (feedsBack) {
      takeLeastHubs();
    } else {
      spreadLeast();
    }
    if (!acceptances().isEmpty()) {
      overrule(possible);
    }
    countValues(possible, feedsBack);
    block();
    if (!set.entries().isEmpty()) {
      replace(feedsBack);
    }
    String covered = covered(possible);
    return IntStream.range(0, possible.size())
        .mapToObj(rule -> conflicts(set.rules().get(rule), possible.get(rule), covered))
        .toList();
  }

  private void takeLeastHubs() {
    Term hubs = program.rowsOf(new StandIns(set, program, "").hubs());
    putGroups(least(), List.of(hubs), AggregateCall.of("min", List.of(1), hubs.types()));
  }

  private void spreadLeast() {
    // Only a name that is less than all its partners spreads, or a sorted chain would take n²
    // steps.
    String outdone = name("outdone");
    List<Term> greater = new ArrayList<>();
    List<Term> terms = new ArrayList<>();
    for (String rule : set.rules()) {
      for (Pairs.Link link : Pairs.links(pairs.all(rule))) {
        if (link.mayRise(set)) {
          Term rising = link.offering(link.term(), link.from());
          greater.add(rising.withHead(List.of(link.to())));
          terms.add(outside(rising, outdone, link.from()));
        }
        terms.add(link.offering(within(link.term(), least(), link.from()), JOINED_NAME));
      }
    }
    put(outdone, greater);
    program.putRelation(
        new Node.Distinct(least(), role(), terms.get(0).types(), terms, SortKey.ascending(1)));
  }

  private void overrule(List<String> rules) {
    put(name("chosen"), valuesByClass(acceptances()).toList());
    put(
        name("overruled"),
        valuesByClass(rules)
            .map(term -> outside(term, name("chosen"), term.head().get(0), pairs.secondValue()))
            .map(term -> within(term, name("chosen"), term.head().get(0)))
            .map(term -> term.withHead(List.of(FIRST_NAME, pairs.secondValue())))
            .toList());
  }

  private Stream<Term> valuesByClass(List<String> rules) {
    return rules.stream()
        .flatMap(rule -> byClass(pairs.withValue(rule)))
        .map(term -> term.withHead(List.of(term.head().get(0), pairs.secondValue())));
  }

  private List<String> acceptances() {
    return set.rules().stream().map(EqualClasses::accepted).filter(program::isRelation).toList();
  }

  private static String accepted(String rule) {
    return NodeRole.Kind.CLASSES.nameIn(rule) + "accepted";
  }

  private void countValues(List<String> rules, boolean feedsBack) {
    if (feedsBack && acceptances().isEmpty()) {
      Term gathered = program.rowsOf(new StandIns(set, program, "").values());
      Term ofLeast = outside(gathered, least(), gathered.head().get(0));
      putGroups(
          name("values"), List.of(ofLeast), AggregateCall.of("count", List.of(), ofLeast.types()));
      return;
    }
    List<Term> valued =
        valuesByClass(rules)
            .map(term -> unlessOverruled(term, FIRST_NAME, pairs.secondValue()))
            .toList();
    List<Type> types = valued.get(0).types();
    AggregateCall count = AggregateCall.of("count", List.of(1), types).ofDistinctValues();
    putGroups(name("values"), valued, count);
  }

  private void block() {
    Term several =
        Term.copying(Atom.scan(name("values")), List.of(Type.TEXT))
            .where(Expr.test(Function.GREATER, new Expr.Field(0, 1, Type.INT), Expr.of(1)));
    Term members =
        several
            .joining(Atom.scan(least()))
            .where(Pairs.equal(several.head().get(0), JOINED_NAME))
            .withHead(List.of(new Expr.Field(1, 0, Type.TEXT)));
    put(blocked(), List.of(several, members));
  }

  private void replace(boolean feedsBack) {
    List<Term> terms = new ArrayList<>();
    Expr value = new Expr.Field(1, 1, set.type());
    Expr name = new Expr.Field(1, 2, Type.TEXT);
    for (String rule : set.rules()) {
      Term found = program.pairsIn(rule, rule);
      Term valued = unlessOverruled(pairs.withValue(found), FIRST_NAME, pairs.secondValue());
      terms.add(
          outside(valued, blocked(), FIRST_NAME)
              .withHead(List.of(FIRST_NAME, pairs.secondValue(), Expr.nullOf(Type.TEXT))));
      for (Pairs.Link link : Pairs.links(found)) {
        Expr from = link.from();
        Term named =
            link.term()
                .where(Expr.test(Function.NOT_EQUAL, from, link.to()))
                .withHead(List.of(link.to(), Expr.nullOf(set.type()), from));
        if (link.mayRise(set)) {
          terms.add(outside(outside(named, least(), from), name("values"), from));
          if (feedsBack) {
            terms.add(SecondPass.whereSplitOff(named, from, this));
          }
        }
        terms.add(
            within(link.term(), replacements(), from)
                .where(Expr.test(Function.NOT, Expr.test(Function.SAME, name, link.to())))
                .withHead(List.of(link.to(), value, name)));
      }
    }
    program.putRelation(
        new Node.Distinct(
            replacements(),
            NodeRole.Kind.REPLACEMENTS.in(set.owner()),
            terms.get(0).types(),
            terms));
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

  private Governance.Equality conflicts(String rule, String possible, String covered) {
    Expr noValue = Expr.nullOf(set.type());
    Term ofValues = outside(pairs.ofValues(rule), covered, pairs.firstValue(), pairs.secondValue());
    List<Term> contested = new ArrayList<>(List.of(led(Expr.nullOf(Type.TEXT), ofValues)));
    byClass(pairs.all(possible))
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
  private Stream<Term> byClass(Term some) {
    return Stream.of(
        led(JOINED_NAME, within(some, least(), FIRST_NAME)),
        led(FIRST_NAME, outside(some, least(), FIRST_NAME)));
  }

  private static Term led(Expr first, Term term) {
    return term.withHead(Stream.concat(Stream.of(first), term.head().stream()).toList());
  }

  void put(String name, List<Term> terms) {
    program.put(new Node.Distinct(name, role(), terms.get(0).types(), terms));
  }

  private void putGroups(String name, List<Term> terms, AggregateCall call) {
    program.put(
        new Node.Aggregate(
            name, role(), terms.get(0).types(), terms, Grouping.by(List.of(0)), List.of(call)));
  }

  private NodeRole role() {
    return NodeRole.Kind.CLASSES.in(set.owner());
  }

  String name(String part) {
    return NodeRole.Kind.CLASSES.nameIn(set.owner()) + part;
  }
}
