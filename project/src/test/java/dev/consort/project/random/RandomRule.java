package dev.consort.project.random;

import dev.consort.project.random.Model.Apply;
import dev.consort.project.random.Model.Assign;
import dev.consort.project.random.Model.Atom;
import dev.consort.project.random.Model.Constant;
import dev.consort.project.random.Model.Premise;
import dev.consort.project.random.Model.Relation;
import dev.consort.project.random.Model.Rule;
import dev.consort.project.random.Model.Sort;
import dev.consort.project.random.Model.Split;
import dev.consort.project.random.Model.Term;
import dev.consort.project.random.Model.Variable;
import dev.consort.project.random.Model.Wildcard;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Makes one valid rule. Computed values stay in a finite domain, so recursion ends, and a rule with
 * unknowns reads only lower levels, so the program is weakly acyclic.
 */
final class RandomRule {
  private final RandomValues random;
  private final List<Relation> relations;
  private final Map<Sort, List<Variable>> bound = new EnumMap<>(Sort.class);
  private final List<Premise> body = new ArrayList<>();
  private final List<Variable> unknowns = new ArrayList<>();
  private int variables;

  RandomRule(RandomValues random, List<Relation> relations) {
    this.random = random;
    this.relations = relations;
    List.of(Sort.values()).forEach(sort -> bound.put(sort, new ArrayList<>()));
  }

  /** A rule that is not {@code recursive} reads only lower levels. */
  Rule make(String label, Relation target, boolean recursive) {
    int level = target.level();
    boolean invents = !recursive && random.percent(25);
    body.add(positive(relation(other -> recursive ? other == level : other < level)));
    for (int atoms = random.between(0, 2); atoms > 0; atoms--) {
      body.add(positive(relation(other -> other < level || (recursive && other == level))));
    }
    for (int extras = random.pick(List.of(0, 0, 1, 1, 2, 3)); extras > 0; extras--) {
      body.add(extra(level));
    }
    if (random.hasRanges) {
      Term start = smallNumber();
      Term stop = random.percent(50) ? smallNumber() : number(3);
      body.add(new Model.Range(bind(Sort.INT), start, stop));
    }
    if (random.hasAlternatives) {
      body.add(random.percent(60) ? either(level, recursive) : among());
    }
    if (random.hasAggregates && !recursive && !invents) {
      return new Rule(label, List.of(), List.of(aggregating(target)), body);
    }
    List<Atom> heads = new ArrayList<>(List.of(head(target, invents)));
    if (random.percent(invents ? 40 : 5)) {
      heads.add(head(relation(other -> other == level), invents));
    }
    return new Rule(label, unknowns, heads, body);
  }

  private Relation relation(IntPredicate level) {
    return random.pick(relations.stream().filter(each -> level.test(each.level())).toList());
  }

  private Atom positive(Relation relation) {
    List<Term> arguments = new ArrayList<>();
    boolean joined = body.isEmpty();
    // Computed arguments come first, so that they use only variables of earlier atoms.
    boolean mayCompute = !body.isEmpty();
    for (Sort sort : relation.columns()) {
      if (mayCompute && random.percent(8)) {
        arguments.add(computed(sort));
      } else if (!bound.get(sort).isEmpty() && random.percent(joined ? 8 : 65)) {
        arguments.add(random.pick(bound.get(sort)));
        joined = true;
      } else if (random.percent(12)) {
        arguments.add(random.percent(70) ? new Wildcard() : constant(sort));
      } else {
        arguments.add(bind(sort));
        mayCompute = false;
      }
    }
    return new Atom(relation, arguments, false);
  }

  private Premise extra(int level) {
    Sort sort = random.percent(60) ? random.main : random.percent(60) ? Sort.TEXT : random.other;
    return switch (random.between(0, 9)) {
      case 0, 1, 2, 3 -> negated(relation(other -> other < level));
      case 4, 5 -> new Apply(random.pick(List.of("=", "!=", "<", ">=")), term(sort), term(sort));
      case 6 -> new Apply(random.percent(75) ? "is not null" : "is null", term(sort));
      case 7, 8 -> {
        Term value = random.percent(25) ? term(sort) : computed(sort);
        // A constant text that `to_int` cannot read would be refused before anything runs.
        if (sort == Sort.TEXT && value instanceof Constant) {
          value = new Apply("coalesce", value, value);
        }
        yield new Assign(bind(sort), value);
      }
      default -> {
        Term text = term(Sort.TEXT);
        yield new Split(bind(Sort.TEXT), text);
      }
    };
  }

  /** Each alternative has variables of its own, and they all bind one more. */
  private Premise either(int level, boolean recursive) {
    Variable shared = new Variable("V" + variables++);
    Map<Sort, List<Variable>> before = new EnumMap<>(Sort.class);
    bound.forEach((sort, known) -> before.put(sort, List.copyOf(known)));
    List<List<Premise>> alternatives = new ArrayList<>();
    for (int count = random.between(2, 3); count > 0; count--) {
      Premise first =
          switch (random.between(0, 3)) {
            case 0 -> extra(level);
            case 1 -> among();
            default -> positive(relation(other -> other < level || (recursive && other == level)));
          };
      alternatives.add(List.of(first, new Assign(shared, simple(random.main))));
      before.forEach((sort, known) -> bound.put(sort, new ArrayList<>(known)));
    }
    bound.get(random.main).add(shared);
    return new Model.Either(alternatives);
  }

  private Premise among() {
    Sort sort = random.main;
    List<Term> values = new ArrayList<>();
    for (int count = random.between(1, 3); count > 0; count--) {
      values.add(random.percent(80) ? constant(sort) : simple(sort));
    }
    return new Model.Among(random.percent(40) ? bind(sort) : simple(sort), values);
  }

  private Atom negated(Relation relation) {
    return new Atom(
        relation,
        relation.columns().stream()
            .map(sort -> random.percent(20) ? new Wildcard() : term(sort))
            .toList(),
        true);
  }

  private Atom head(Relation relation, boolean invents) {
    List<Term> arguments = new ArrayList<>();
    for (Sort sort : relation.columns()) {
      if (invents && random.percent(45)) {
        Variable unknown = new Variable("U" + sort + random.between(0, 1));
        if (!unknowns.contains(unknown)) {
          unknowns.add(unknown);
        }
        arguments.add(unknown);
      } else {
        arguments.add(random.percent(2) ? new Constant(null) : term(sort));
      }
    }
    return new Atom(relation, arguments, false);
  }

  private Atom aggregating(Relation relation) {
    List<Term> arguments = new ArrayList<>();
    for (Sort sort : relation.columns()) {
      List<String> functions =
          sort == Sort.INT ? List.of("count", "sum", "min", "max") : List.of("min", "max");
      arguments.add(
          sort != Sort.BOOL && random.percent(55)
              ? new Model.Aggregate(random.pick(functions), term(sort))
              : term(sort));
    }
    return new Atom(relation, arguments, false);
  }

  private Variable bind(Sort sort) {
    Variable variable = new Variable("V" + variables++);
    bound.get(sort).add(variable);
    return variable;
  }

  private Term term(Sort sort) {
    return random.percent(15) ? computed(sort) : simple(sort);
  }

  private Term simple(Sort sort) {
    if (sort == Sort.INT && random.main != sort && !bound.get(random.main).isEmpty()) {
      boolean isMoment = random.main == Sort.DATE || random.main == Sort.TIMESTAMP;
      return new Apply(isMoment ? "day" : "to_int", random.pick(bound.get(random.main)));
    }
    return bound.get(sort).isEmpty() || random.percent(6)
        ? constant(sort)
        : random.pick(bound.get(sort));
  }

  private Term constant(Sort sort) {
    return new Constant(random.value(sort));
  }

  private Term computed(Sort sort) {
    if (random.percent(10)) {
      return new Apply("coalesce", simple(sort), constant(sort));
    }
    if (sort == Sort.TEXT) {
      return random.percent(50)
          ? new Apply("to_text", term(random.percent(60) ? random.main : printable()))
          : new Apply("left", new Apply("||", simple(sort), simple(sort)), number(2));
    }
    return switch (sort) {
      case FLOAT -> new Apply("/", new Apply("to_float", smallNumber()), new Constant(2.0));
      case DECIMAL -> new Apply("*", smallNumber(), new Constant(new BigDecimal("0.25")));
      case DATE -> new Apply("+", new Constant(RandomValues.FIRST_DAY), smallNumber());
      case TIMESTAMP -> new Apply("to_timestamp", smallNumber());
      case BOOL -> new Apply("<", smallNumber(), number(2));
      default -> smallNumber();
    };
  }

  /** A text is left out, since a constant one would reach {@code to_int} as it is. */
  private Sort printable() {
    return random.other == Sort.TEXT ? Sort.INT : random.other;
  }

  private Term smallNumber() {
    Sort sort = Sort.INT;
    Term unbounded =
        switch (random.between(0, 9)) {
          case 0, 1 -> new Apply("/", simple(sort), new Apply("-", simple(sort), number(2)));
          case 2 -> new Apply("*", simple(sort), number(Long.MAX_VALUE / 3));
          case 3 -> new Apply("length", simple(Sort.TEXT));
          case 4 ->
              bound.get(Sort.TEXT).isEmpty()
                  ? simple(sort)
                  : new Apply("to_int", random.pick(bound.get(Sort.TEXT)));
          default -> new Apply(random.pick(List.of("+", "-", "*")), simple(sort), simple(sort));
        };
    return new Apply("%", unbounded, number(5));
  }

  private static Term number(long value) {
    return new Constant(value);
  }
}
