package dev.consort.project.random;

import static dev.consort.project.random.Model.atom;
import static dev.consort.project.random.Model.ints;
import static dev.consort.project.random.Model.negated;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Conflict;
import dev.consort.project.Snapshot;
import dev.consort.project.Unknown;
import dev.consort.project.random.Model.Apply;
import dev.consort.project.random.Model.Atom;
import dev.consort.project.random.Model.Constant;
import dev.consort.project.random.Model.Premise;
import dev.consort.project.random.Model.Relation;
import dev.consort.project.random.Model.Rule;
import dev.consort.project.random.Model.Term;
import dev.consort.project.random.Model.Variable;
import dev.consort.project.scripts.CheckedProject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Programs that merge unknown people, their unknown names and their unknown badges. An equality's
 * label begins with what it merges.
 */
final class RandomEqualities implements ProgramMaker {
  private static final Relation SEEN = ints("seen", 2, 0);
  private static final Relation LISTED = ints("listed", 2, 0);
  private static final Relation LINK = ints("link", 2, 0);
  private static final Relation EMAIL = ints("email", 2, 1);
  private static final Relation NAME = ints("name", 2, 1);
  private static final Relation CARD = ints("card", 2, 1);
  private static final Relation BOSS = ints("boss", 2, 1);
  private static final Relation BADGE = ints("badge", 2, 1);
  private static final Relation NAMELESS = ints("nameless", 2, 2);
  private static final Relation SIZE = ints("size", 2, 2);
  private static final int FIXED_RULES = 7;

  private final RandomValues random;
  private Set<Unknown> conflicts = Set.of();
  private int labels;

  RandomEqualities(RandomValues random) {
    this.random = random;
  }

  @Override
  public List<Relation> sources() {
    return List.of(SEEN, LISTED, LINK);
  }

  @Override
  public Model program() {
    Term next = new Apply("+", new Variable("N"), new Constant(1L));
    Term count = new Model.Aggregate("count", new Variable("K"));
    List<Atom> known = List.of(atom(EMAIL, "PE"), atom(NAME, "PN"), atom(CARD, "KP"));
    List<Rule> rules = new ArrayList<>();
    rules.add(new Rule("guess", variables("PN"), known, List.of(atom(SEEN, "KE"))));
    rules.add(
        new Rule("issue", variables("B"), List.of(atom(BADGE, "PB")), List.of(atom(CARD, "KP"))));
    rules.add(rule(atom(BOSS, "PQ"), atom(CARD, "AP"), atom(CARD, "BQ"), atom(LINK, "AB")));
    rules.add(rule(atom(NAME, "PV"), atom(CARD, "KP"), atom(LISTED, "KV"), atom(SEEN, "VK")));
    rules.add(rule(atom(NAMELESS, "KP"), atom(CARD, "KP"), negated(atom(NAME, "PK"))));
    rules.add(rule(pair(NAMELESS, new Variable("P"), next), atom(NAME, "PN")));
    rules.add(rule(pair(SIZE, new Variable("P"), count), atom(CARD, "KP")));
    for (int more = random.between(2, 5); more > 0; more--) {
      rules.add(extra());
    }
    return model(rules);
  }

  @Override
  public Model edit(Model model) {
    List<Rule> rules = new ArrayList<>(model.rules());
    boolean removes = rules.size() > FIXED_RULES && random.percent(40);
    if (removes) {
      rules.remove(random.between(FIXED_RULES, rules.size() - 1));
    }
    if (!removes || random.percent(50)) {
      rules.add(extra());
    }
    return model(rules);
  }

  @Override
  public int editPercent() {
    return 4;
  }

  @Override
  public Optional<Map<String, List<String>>> expected(
      Model model, Map<String, List<List<Object>>> sources) {
    List<Rule> equalities = model.rules().stream().filter(Rule::equates).toList();
    // Names are merged after people, unless people are merged by their names too.
    boolean together =
        equalities.stream().anyMatch(rule -> rule.label().startsWith("people_by_name"));
    Map<Integer, List<Rule>> stages = new TreeMap<>();
    for (Rule rule : equalities) {
      int stage =
          rule.label().startsWith("badges")
              ? 2
              : rule.label().startsWith("names") && !together ? 1 : 0;
      stages.computeIfAbsent(stage, none -> new ArrayList<>()).add(rule);
    }
    NaiveChase chase = new NaiveChase(model, sources, stages.values());
    conflicts = chase.conflicts;
    return chase.facts();
  }

  /** The classes in conflict are the chase's, and a row has a proof. */
  @Override
  public void check(CheckedProject project) {
    try (Snapshot snapshot = project.snapshot()) {
      List<Conflict> open = new ArrayList<>();
      snapshot.conflicts(open::add);
      assertThat(snapshot.openConflicts()).isEqualTo(open.size());
      assertThat(
              open.stream()
                  .map(conflict -> conflict.key().get("class"))
                  .filter(Objects::nonNull)
                  .distinct())
          .containsExactlyInAnyOrderElementsOf(conflicts);
      List<String> rows = project.rows(random.pick(List.of("name", "badge")));
      if (!rows.isEmpty() && random.percent(30)) {
        String row = random.pick(rows);
        assertThat(snapshot.provenance().why(row).entries())
            .noneMatch(entry -> entry.derivations().isEmpty())
            .first()
            .returns(row, entry -> entry.fact().toString());
      }
    }
  }

  private Rule extra() {
    return switch (random.between(0, 12)) {
      case 0, 1 -> equality("people", "PQ", atom(EMAIL, "PE"), atom(EMAIL, "QE"));
      case 2 -> equality("people", "PQ", atom(CARD, "KP"), atom(CARD, "KQ"));
      case 3 -> equality("people", "PV", atom(CARD, "KP"), atom(LISTED, "KV"), atom(LINK, "VA"));
      case 4 -> equality("people", "PQ", atom(BOSS, "XP"), atom(BOSS, "XQ"));
      case 5 -> equality("people_by_name", "PQ", atom(NAME, "PN"), atom(NAME, "QN"));
      case 6, 7 -> equality("names", "NM", atom(NAME, "PN"), atom(NAME, "PM"));
      case 8 -> equality("names", "VN", atom(NAME, "PN"), atom(EMAIL, "PE"), atom(LINK, "EV"));
      case 9 -> equality("badges", "BC", atom(BADGE, "PB"), atom(BADGE, "QC"), atom(BOSS, "PQ"));
      case 10 -> rule(atom(BOSS, "PR"), atom(BOSS, "PQ"), atom(BOSS, "QR"));
      case 11 -> rule(atom(CARD, "KV"), atom(LISTED, "KV"), atom(LINK, "KA"));
      default -> {
        Term person = new Constant(new Unknown(random.pick(List.of("ada", "guess.1(0,1)", "zoe"))));
        Term number = new Constant((long) random.between(0, 2));
        yield rule(random.percent(50) ? pair(CARD, number, person) : pair(EMAIL, person, number));
      }
    };
  }

  private Rule equality(String what, String sides, Premise... body) {
    String label = what + labels++;
    return new Rule(label, List.of(), List.of(atom(ints(label, 2, 2), sides)), List.of(body));
  }

  private Rule rule(Atom head, Premise... body) {
    return new Rule("m" + labels++, List.of(), List.of(head), List.of(body));
  }

  private static Atom pair(Relation relation, Term first, Term second) {
    return new Atom(relation, List.of(first, second), false);
  }

  private static List<Variable> variables(String letters) {
    return letters.chars().mapToObj(name -> new Variable(Character.toString(name))).toList();
  }

  private static Model model(List<Rule> rules) {
    return new Model(
        List.of(SEEN, LISTED, LINK, EMAIL, NAME, CARD, BOSS, BADGE, NAMELESS, SIZE), rules);
  }
}
