package dev.consort.project.random;

import dev.consort.project.Unknown;
import dev.consort.project.random.Model.Apply;
import dev.consort.project.random.Model.Assign;
import dev.consort.project.random.Model.Atom;
import dev.consort.project.random.Model.Constant;
import dev.consort.project.random.Model.Premise;
import dev.consort.project.random.Model.Relation;
import dev.consort.project.random.Model.Rule;
import dev.consort.project.random.Model.Split;
import dev.consort.project.random.Model.Term;
import dev.consort.project.random.Model.Variable;
import dev.consort.project.random.Model.Wildcard;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The meaning of a program, by nested loops from scratch until nothing is new. */
final class NaiveEvaluator {
  /** The value of an expression that fails. */
  private static final Object FAILED = new Object();

  private final Map<String, Collection<List<Object>>> rows = new HashMap<>();
  private final List<Map.Entry<String, List<Object>>> derived = new ArrayList<>();
  private boolean failed;

  /** The variables that the rule being evaluated leaves out of its unknowns' names. */
  private Set<String> constants = Set.of();

  /** What stands in derived rows in place of each unknown. */
  private final Function<Unknown, List<Object>> standIns;

  private NaiveEvaluator(Function<Unknown, List<Object>> standIns) {
    this.standIns = standIns;
  }

  /** Each relation's rows as sorted facts, or nothing if an expression fails where it counts. */
  static Optional<Map<String, List<String>>> evaluate(
      Model model, Map<String, List<List<Object>>> sources) {
    return run(model, sources, List::of).facts(model);
  }

  static NaiveEvaluator run(
      Model model,
      Map<String, List<List<Object>>> sources,
      Function<Unknown, List<Object>> standIns) {
    NaiveEvaluator evaluator = new NaiveEvaluator(standIns);
    model.relations().forEach(each -> evaluator.rows.put(each.name(), new LinkedHashSet<>()));
    model.rules().stream()
        .filter(Rule::equates)
        .forEach(each -> evaluator.rows.put(each.label(), new LinkedHashSet<>()));
    evaluator.rows.putAll(sources);
    model.rules().stream()
        .collect(Collectors.groupingBy(Rule::level, TreeMap::new, Collectors.toList()))
        .values()
        .forEach(
            rules -> {
              Map<String, Atom> best = recursiveExtremes(rules);
              if (best.isEmpty()) {
                evaluator.saturate(rules);
              } else {
                evaluator.settle(rules, best);
              }
            });
    return evaluator;
  }

  Collection<List<Object>> rowsOf(String relation) {
    return rows.get(relation);
  }

  Optional<Map<String, List<String>>> facts(Model model) {
    Map<String, List<String>> facts = new TreeMap<>();
    for (Relation relation : model.relations()) {
      facts.put(
          relation.name(),
          rows.get(relation.name()).stream()
              .map(row -> row.stream().map(Model::spell).collect(Collectors.joining(", ")))
              .map(values -> relation.name() + "(" + values + ")")
              .sorted()
              .toList());
    }
    return failed ? Optional.empty() : Optional.of(facts);
  }

  private void saturate(List<Rule> rules) {
    boolean grew = true;
    while (grew && !failed) {
      applyOnce(rules);
      grew = false;
      for (Map.Entry<String, List<Object>> row : derived) {
        grew |= rows.get(row.getKey()).add(row.getValue());
      }
    }
  }

  private void applyOnce(List<Rule> rules) {
    derived.clear();
    for (Rule rule : rules) {
      int first = derived.size();
      constants = ConstantVariables.of(rule);
      search(rule, 0, Map.of(), false);
      List<Map.Entry<String, List<Object>>> matches = derived.subList(first, derived.size());
      matches.removeIf(match -> match.getValue().contains(FAILED));
      if (aggregates(rule)) {
        aggregate(rule.heads().get(0), matches);
      }
    }
  }

  private static boolean aggregates(Rule rule) {
    return rule.heads().get(0).arguments().stream().anyMatch(Model.Aggregate.class::isInstance);
  }

  /** By relation, the head of a rule that aggregates what depends on that head. */
  private static Map<String, Atom> recursiveExtremes(List<Rule> rules) {
    Map<String, Atom> heads = new HashMap<>();
    for (Rule rule : rules.stream().filter(NaiveEvaluator::aggregates).toList()) {
      Atom head = rule.heads().get(0);
      Set<String> after = new HashSet<>(Set.of(head.relation().name()));
      for (int round = 0; round < rules.size(); round++) {
        rules.stream()
            .filter(other -> Model.reads(other.body(), after))
            .forEach(other -> after.add(other.heads().get(0).relation().name()));
      }
      if (Model.reads(rule.body(), after)) {
        heads.put(head.relation().name(), head);
      }
    }
    return heads;
  }

  /**
   * Replaces all of a level's rows by the best that the rules make of them, until that changes
   * nothing. Only what fails in the last round counts.
   */
  private void settle(List<Rule> rules, Map<String, Atom> best) {
    boolean failedBelow = failed;
    for (boolean moved = true; moved; ) {
      failed = failedBelow;
      applyOnce(rules);
      moved = false;
      for (String name :
          rules.stream().map(rule -> rule.heads().get(0).relation().name()).toList()) {
        List<Map.Entry<String, List<Object>>> own = new ArrayList<>(derived);
        own.removeIf(row -> !row.getKey().equals(name));
        Atom head = best.get(name);
        if (head != null) {
          aggregate(head, own);
          int last = head.arguments().size() - 1;
          own.removeIf(row -> row.getValue().get(last) == null);
        }
        Set<List<Object>> next = own.stream().map(Map.Entry::getValue).collect(Collectors.toSet());
        moved |= !next.equals(new HashSet<>(rows.put(name, next)));
      }
    }
  }

  /** Replaces the rows of a rule's matches, which hold the aggregates' operands, by its groups'. */
  private static void aggregate(Atom head, List<Map.Entry<String, List<Object>>> matches) {
    List<Term> arguments = head.arguments();
    Map<List<Object>, List<List<Object>>> groups = new HashMap<>();
    for (Map.Entry<String, List<Object>> match : matches) {
      List<Object> key = new ArrayList<>(match.getValue());
      for (int column = 0; column < key.size(); column++) {
        key.set(column, arguments.get(column) instanceof Model.Aggregate ? null : key.get(column));
      }
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(match.getValue());
    }
    matches.clear();
    groups.forEach(
        (key, group) -> {
          List<Object> row = new ArrayList<>(key);
          for (int column = 0; column < row.size(); column++) {
            if (arguments.get(column) instanceof Model.Aggregate call) {
              row.set(column, fold(call.function(), group, column));
            }
          }
          matches.add(Map.entry(head.relation().name(), row));
        });
  }

  private static Object fold(String function, List<List<Object>> group, int column) {
    Stream<Object> values =
        group.stream()
            .map(row -> row.get(column))
            .filter(value -> value != null && !(value instanceof Unknown));
    return switch (function) {
      case "count" -> values.count();
      case "sum" -> values.reduce((left, right) -> (Long) left + (Long) right).orElse(null);
      case "min" -> values.min(NaiveEvaluator::order).orElse(null);
      default -> values.max(NaiveEvaluator::order).orElse(null);
    };
  }

  /** A binding is {@code doomed} once something failed for it: an error unless it is ruled out. */
  private void search(Rule rule, int next, Map<String, Object> binding, boolean doomed) {
    if (next == rule.body().size()) {
      failed |= doomed;
      if (!doomed) {
        derive(rule, binding);
      }
      return;
    }
    Premise premise = rule.body().get(next);
    if (premise instanceof Model.Either either) {
      for (List<Premise> chosen : either.alternatives()) {
        List<Premise> rest = new ArrayList<>(chosen);
        rest.addAll(rule.body().subList(next + 1, rule.body().size()));
        search(new Rule(rule.label(), rule.unknowns(), rule.heads(), rest), 0, binding, doomed);
      }
    } else if (premise instanceof Model.Among among) {
      for (Term listed : among.values()) {
        if (among.element() instanceof Variable variable && !binding.containsKey(variable.name())) {
          search(rule, next + 1, with(binding, variable, value(listed, binding)), doomed);
        } else {
          Object outcome = value(new Apply("=", among.element(), listed), binding);
          if (outcome == FAILED || Boolean.TRUE.equals(outcome)) {
            search(rule, next + 1, binding, doomed || outcome == FAILED);
          }
        }
      }
    } else if (premise instanceof Assign assign) {
      Object value = value(assign.value(), binding);
      search(rule, next + 1, with(binding, assign.target(), value), doomed || value == FAILED);
    } else if (premise instanceof Split split) {
      Object text = value(split.text(), binding);
      if (text == FAILED) {
        search(rule, next + 1, with(binding, split.target(), FAILED), true);
      } else if (text instanceof String whole) {
        for (String piece : whole.split("\\|", -1)) {
          search(rule, next + 1, with(binding, split.target(), piece), doomed);
        }
      }
    } else if (premise instanceof Model.Range range) {
      Object start = value(range.start(), binding);
      Object stop = value(range.stop(), binding);
      if (start == FAILED || stop == FAILED) {
        search(rule, next + 1, with(binding, range.target(), FAILED), true);
      } else if (start instanceof Long first && stop instanceof Long past) {
        for (long each = first; each < past; each++) {
          search(rule, next + 1, with(binding, range.target(), each), doomed);
        }
      }
    } else if (premise instanceof Apply test) {
      Object outcome = value(test, binding);
      if (outcome == FAILED || Boolean.TRUE.equals(outcome)) {
        search(rule, next + 1, binding, doomed || outcome == FAILED);
      }
    } else if (premise instanceof Atom atom) {
      boolean fails =
          atom.arguments().stream().anyMatch(argument -> value(argument, binding) == FAILED);
      List<Map<String, Object>> matches = matches(atom, binding);
      if (!atom.negated()) {
        matches.forEach(extended -> search(rule, next + 1, extended, doomed || fails));
      } else if (fails || matches.isEmpty()) {
        search(rule, next + 1, binding, doomed || fails);
      }
    }
  }

  private List<Map<String, Object>> matches(Atom atom, Map<String, Object> binding) {
    List<Map<String, Object>> matches = new ArrayList<>();
    for (List<Object> row : rows.get(atom.relation().name())) {
      Map<String, Object> extended = binding;
      boolean agrees = true;
      for (int column = 0; column < row.size() && agrees; column++) {
        Term argument = atom.arguments().get(column);
        if (argument instanceof Variable variable && !extended.containsKey(variable.name())) {
          extended = with(extended, variable, row.get(column));
        } else if (!(argument instanceof Wildcard)) {
          Object value = value(argument, extended);
          agrees = value == FAILED || (value != null && value.equals(row.get(column)));
        }
      }
      if (agrees) {
        matches.add(extended);
      }
    }
    return matches;
  }

  private void derive(Rule rule, Map<String, Object> body) {
    Map<String, Object> binding = body;
    for (Variable unknown : rule.unknowns()) {
      String values =
          rule.heads().stream()
              .flatMap(head -> head.arguments().stream())
              .flatMap(Term::variables)
              .filter(name -> body.containsKey(name) && !constants.contains(name))
              .distinct()
              .map(name -> inName(body.get(name)))
              .collect(Collectors.joining(","));
      int place = rule.unknowns().indexOf(unknown) + 1;
      binding =
          with(binding, unknown, new Unknown(rule.label() + "." + place + "(" + values + ")"));
    }
    for (Atom head : rule.heads()) {
      List<Object> row = new ArrayList<>();
      for (Term argument : head.arguments()) {
        row.add(value(argument, binding));
      }
      failed |= row.contains(FAILED);
      withStandIns(row, 0).forEach(each -> derived.add(Map.entry(head.relation().name(), each)));
    }
  }

  private Stream<List<Object>> withStandIns(List<Object> row, int column) {
    if (column == row.size()) {
      return Stream.of(row);
    }
    if (!(row.get(column) instanceof Unknown unknown)) {
      return withStandIns(row, column + 1);
    }
    return standIns.apply(unknown).stream()
        .flatMap(
            standIn -> {
              List<Object> replaced = new ArrayList<>(row);
              replaced.set(column, standIn);
              return withStandIns(replaced, column + 1);
            });
  }

  private static String inName(Object value) {
    if (value instanceof Unknown inner) {
      return "?" + inner.name().length() + ":" + inner.name();
    }
    return value == null || value instanceof String ? Model.spell(value) : Model.text(value);
  }

  private static Map<String, Object> with(
      Map<String, Object> binding, Variable name, Object value) {
    Map<String, Object> extended = new HashMap<>(binding);
    extended.put(name.name(), value);
    return extended;
  }

  private static Object value(Term term, Map<String, Object> binding) {
    if (term instanceof Constant constant) {
      return constant.value();
    }
    if (term instanceof Model.Aggregate call) {
      return value(call.operand(), binding);
    }
    if (!(term instanceof Apply apply)) {
      return term instanceof Variable variable ? binding.get(variable.name()) : null;
    }
    Object[] operands = apply.operands().stream().map(each -> value(each, binding)).toArray();
    if (Arrays.asList(operands).contains(FAILED)) {
      return FAILED;
    }
    if (apply.function().equals("=") && operands[0] instanceof Unknown) {
      return operands[0].equals(operands[1]);
    }
    Arrays.setAll(operands, i -> operands[i] instanceof Unknown ? null : operands[i]);
    try {
      return switch (apply.function()) {
        case "is null" -> operands[0] == null;
        case "is not null" -> operands[0] != null;
        case "coalesce" -> operands[0] == null ? operands[1] : operands[0];
        case "least", "greatest" ->
            Arrays.stream(operands)
                .filter(Objects::nonNull)
                .reduce((left, right) -> compute(apply.function(), left, right))
                .orElse(null);
        default ->
            Arrays.asList(operands).contains(null)
                ? null
                : compute(apply.function(), operands[0], operands[operands.length - 1]);
      };
    } catch (ArithmeticException | NumberFormatException failure) {
      return FAILED;
    }
  }

  private static Object compute(String function, Object first, Object last) {
    return switch (function) {
      case "+" ->
          first instanceof LocalDate day
              ? day.plusDays((Long) last)
              : Math.addExact((Long) first, (Long) last);
      case "-" -> Math.subtractExact((Long) first, (Long) last);
      case "*" ->
          last instanceof BigDecimal factor
              ? factor.multiply(BigDecimal.valueOf((Long) first))
              : Math.multiplyExact((Long) first, (Long) last);
      case "/" ->
          first instanceof Double real
              ? (Object) (real / (Double) last)
              : (Object) ((Long) first / (Long) last);
      case "%" -> (Long) first % (Long) last;
      case "||" -> (String) first + last;
      case "left" -> ((String) first).substring(0, (int) Math.min((Long) last, length(first)));
      case "length" -> length(first);
      case "to_text" -> Model.text(first);
      case "to_int" -> toInt(first);
      case "to_float" -> ((Long) first).doubleValue();
      case "to_timestamp" -> LocalDateTime.ofEpochSecond((Long) first, 0, ZoneOffset.UTC);
      case "day" -> ((Temporal) first).getLong(ChronoField.DAY_OF_MONTH);
      case "least" -> order(first, last) < 0 ? first : last;
      case "greatest" -> order(first, last) < 0 ? last : first;
      case "=" -> first.equals(last);
      case "!=" -> !first.equals(last);
      case "<" -> order(first, last) < 0;
      case ">=" -> order(first, last) >= 0;
      default -> throw new IllegalArgumentException(function);
    };
  }

  private static long length(Object text) {
    return ((String) text).length();
  }

  /** A float rounds to the even neighbour, and a decimal away from zero. */
  private static long toInt(Object value) {
    if (value instanceof String text) {
      return Long.parseLong(text);
    }
    RoundingMode rounding = value instanceof Double ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
    return new BigDecimal(value.toString()).setScale(0, rounding).longValueExact();
  }

  @SuppressWarnings("unchecked") // Both have one sort.
  private static int order(Object first, Object last) {
    return ((Comparable<Object>) first).compareTo(last);
  }
}
