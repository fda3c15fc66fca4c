package dev.consort.project.random;

import static dev.consort.project.random.Model.Sort.TEXT;

import dev.consort.project.Unknown;
import dev.consort.project.random.Model.Atom;
import dev.consort.project.random.Model.Constant;
import dev.consort.project.random.Model.Premise;
import dev.consort.project.random.Model.Relation;
import dev.consort.project.random.Model.Rule;
import dev.consort.project.random.Model.Sort;
import dev.consort.project.random.Model.Term;
import dev.consort.project.random.Model.Variable;
import java.util.ArrayList;
import java.util.List;

/** Makes and edits programs: random rules, and the classic recursions, which go deeper. */
final class RandomPrograms implements ProgramMaker {

  /** A head, then its body: p is the head's relation, q is on its level, and e is below. */
  private static final List<String> CLASSICS =
      List.of(
          "pAC pAB eBC",
          "pAC eAB pBC",
          "pAC pAB pBC",
          "pAC qAB eBC",
          "pAC qAB pBC",
          "pAB pBA",
          "pAD eBA pBC eCD",
          "pAD pAB qBC pCD");

  private final RandomValues random;
  private final List<Relation> relations = new ArrayList<>();
  private final List<Sort> pair;
  private int labels;

  RandomPrograms(RandomValues random) {
    this.random = random;
    Sort main = random.main;
    pair = List.of(main, main);
    List<List<Sort>> shapes =
        List.of(
            pair,
            pair,
            pair,
            List.of(main),
            List.of(main, TEXT),
            List.of(main, main, random.other));
    relations.add(new Relation("s0", pair, 0));
    relations.add(new Relation("s1", random.pick(shapes), 0));
    relations.add(new Relation("s2", List.of(main, TEXT, random.other), 0));
    for (int level = 1, levels = random.between(2, 3); level <= levels; level++) {
      for (int count = random.between(1, 2); count > 0; count--) {
        relations.add(new Relation("r" + relations.size(), random.pick(shapes), level));
      }
    }
  }

  @Override
  public List<Relation> sources() {
    return relations.stream().filter(relation -> relation.level() == 0).toList();
  }

  private List<Relation> derived() {
    return relations.stream().filter(relation -> relation.level() > 0).toList();
  }

  @Override
  public Model program() {
    List<Rule> rules = new ArrayList<>();
    for (Relation relation : derived()) {
      rules.add(
          relation.columns().equals(pair) && random.percent(40)
              ? classic(relation, "pAB eAB")
              : new RandomRule(random, relations).make(label(), relation, false));
      for (int more = random.between(0, 2); more > 0; more--) {
        rules.add(rule(relation));
      }
    }
    return new Model(relations, rules);
  }

  @Override
  public Model edit(Model model) {
    List<Rule> rules = new ArrayList<>(model.rules());
    boolean removes = !rules.isEmpty() && random.percent(45);
    if (removes) {
      rules.remove(random.pick(rules));
    }
    if (!removes || random.percent(60)) {
      rules.add(random.between(0, rules.size()), rule(random.pick(derived())));
    }
    return new Model(relations, rules);
  }

  private Rule rule(Relation relation) {
    if (random.percent(15)) {
      List<Term> values = new ArrayList<>();
      for (Object value : random.row(relation.columns())) {
        values.add(
            new Constant(random.percent(10) ? new Unknown("u" + random.between(0, 1)) : value));
      }
      return new Rule(label(), List.of(), List.of(new Atom(relation, values, false)), List.of());
    }
    return relation.columns().equals(pair) && random.percent(55)
        ? classic(relation, random.pick(CLASSICS))
        : new RandomRule(random, relations).make(label(), relation, random.percent(65));
  }

  private Rule classic(Relation head, String shape) {
    List<Relation> pairs = relations.stream().filter(each -> each.columns().equals(pair)).toList();
    Relation beside = random.pick(pairs.stream().filter(p -> p.level() == head.level()).toList());
    Relation below = random.pick(pairs.stream().filter(p -> p.level() < head.level()).toList());
    List<Atom> atoms = new ArrayList<>();
    for (String atom : shape.split(" ", -1)) {
      Relation relation = List.of(head, beside, below).get("pqe".indexOf(atom.charAt(0)));
      List<Term> arguments =
          List.of(new Variable(atom.substring(1, 2)), new Variable(atom.substring(2)));
      atoms.add(new Atom(relation, arguments, false));
    }
    List<Premise> body = List.copyOf(atoms.subList(1, atoms.size()));
    return new Rule(label(), List.of(), atoms.subList(0, 1), body);
  }

  private String label() {
    return "m" + labels++;
  }
}
