package dev.consort.project.random;

import static dev.consort.project.random.Model.atom;
import static dev.consort.project.random.Model.ints;
import static dev.consort.project.random.Model.negated;

import dev.consort.project.random.Model.Apply;
import dev.consort.project.random.Model.Atom;
import dev.consort.project.random.Model.Constant;
import dev.consort.project.random.Model.Premise;
import dev.consort.project.random.Model.Relation;
import dev.consort.project.random.Model.Rule;
import dev.consort.project.random.Model.Term;
import dev.consort.project.random.Model.Variable;
import java.util.ArrayList;
import java.util.List;

/**
 * Recursions with {@code min} or {@code max}, in which no step improves a value: shortest and
 * widest paths, components, earliest arrivals, and mixtures of them.
 */
final class RandomExtremes implements ProgramMaker {
  private static final Relation EDGE = ints("edge", 3, 0);
  private static final Relation START = ints("start", 2, 0);
  private static final Relation SHUT = ints("shut", 1, 0);
  private static final Relation FAR = ints("far", 2, 1);
  private static final Relation OTHER = ints("other", 2, 1);
  private static final Relation OFFER = ints("offer", 2, 1);
  private static final Relation PAIR = ints("pair", 3, 1);
  private static final Relation LONELY = ints("lonely", 2, 2);
  private static final Variable D = new Variable("D");
  private static final Variable W = new Variable("W");

  private final RandomValues random;
  private final boolean least;
  private int labels;

  RandomExtremes(RandomValues random) {
    this.random = random;
    this.least = random.percent(60);
  }

  @Override
  public List<Relation> sources() {
    return List.of(EDGE, START, SHUT);
  }

  @Override
  public Model program() {
    List<Rule> rules = new ArrayList<>();
    rules.add(rule(atom(FAR, "XD"), atom(START, "XD")));
    rules.add(rule(atom(PAIR, "XYW"), atom(EDGE, "XYW")));
    rules.add(rule(atom(LONELY, "XD"), atom(FAR, "XD"), negated(atom(OTHER, "XD"))));
    for (int count = random.between(1, 3); count > 0; count--) {
      rules.addAll(recursion());
    }
    return model(rules);
  }

  @Override
  public Model edit(Model model) {
    List<Rule> rules = new ArrayList<>(model.rules());
    boolean removes = rules.size() > 3 && random.percent(50);
    if (removes) {
      rules.remove(random.between(3, rules.size() - 1));
    }
    if (!removes || random.percent(50)) {
      rules.addAll(recursion());
    }
    return model(rules);
  }

  private List<Rule> recursion() {
    Atom from = atom(FAR, "XD");
    Atom edge = atom(EDGE, "XYW");
    Term onward = worse(D, W);
    return switch (random.between(0, 10)) {
      case 0, 1 -> List.of(rule(best(FAR, "Y", onward), from, edge));
      case 2 -> {
        Premise linked = new Model.Either(List.of(List.of(edge), List.of(atom(EDGE, "YXW"))));
        yield List.of(rule(best(FAR, "Y", D), from, linked));
      }
      case 3 ->
          List.of(rule(best(FAR, "Y", new Apply(least ? "greatest" : "least", D, W)), from, edge));
      case 4 ->
          List.of(
              rule(
                  new Atom(OFFER, List.of(new Variable("Y"), onward), false),
                  from,
                  edge,
                  negated(atom(SHUT, "Y"))),
              rule(best(FAR, "X", D), atom(OFFER, "XD")));
      case 5 -> {
        Term both = new Apply(least ? "greatest" : "least", D, new Variable("E"));
        yield List.of(rule(best(FAR, "W", both), from, atom(FAR, "YE"), edge));
      }
      case 6 -> List.of(rule(best(FAR, "Y", W), from, edge, noWorse(D, W)));
      case 7 ->
          List.of(
              rule(best(FAR, "Y", onward), from, edge, noWorse(D, new Constant(least ? 4L : 1L))));
      case 8 ->
          List.of(
              rule(best(OTHER, "Y", worse(D, new Constant(1L))), from, edge),
              rule(best(FAR, "X", D), atom(OTHER, "XD"), negated(atom(SHUT, "X"))));
      case 9 -> {
        Term toll = new Apply("/", new Constant(6L), W);
        yield List.of(rule(best(FAR, "Y", worse(D, toll)), from, edge, atom(SHUT, "X")));
      }
      default -> {
        Term both = new Apply(least ? "+" : "least", D, W);
        yield List.of(rule(best(PAIR, "XZ", both), atom(PAIR, "XYD"), atom(PAIR, "YZW")));
      }
    };
  }

  private Term worse(Term value, Term by) {
    return new Apply(least ? "+" : "-", value, by);
  }

  private Premise noWorse(Term value, Term bound) {
    return least ? new Apply(">=", bound, value) : new Apply(">=", value, bound);
  }

  private Atom best(Relation relation, String key, Term value) {
    List<Term> arguments = new ArrayList<>(atom(relation, key).arguments());
    arguments.add(new Model.Aggregate(least ? "min" : "max", value));
    return new Atom(relation, arguments, false);
  }

  private Rule rule(Atom head, Premise... body) {
    return new Rule("m" + labels++, List.of(), List.of(head), List.of(body));
  }

  private static Model model(List<Rule> rules) {
    return new Model(List.of(EDGE, START, SHUT, FAR, OTHER, OFFER, PAIR, LONELY), rules);
  }
}
