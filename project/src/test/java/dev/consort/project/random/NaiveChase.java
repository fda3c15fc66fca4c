package dev.consort.project.random;

import dev.consort.project.Unknown;
import dev.consort.project.random.Model.Rule;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The meaning of equality rules, by a plain chase: evaluate the whole program, unite the sides of
 * every pair, and evaluate again with each class's stand-ins, until no class grows. If a class then
 * has two values, its unknowns are set aside and the chase starts again.
 */
final class NaiveChase {
  private final Model model;
  private final Map<String, List<List<Object>>> sources;

  /** What the stages so far have made of each unknown. */
  private final Map<Unknown, Object> merged = new HashMap<>();

  /** The least name of each class with two values. */
  final Set<Unknown> conflicts = new HashSet<>();

  /** Each stage is a list of equality rules, and sees the merges of those before it. */
  NaiveChase(Model model, Map<String, List<List<Object>>> sources, Collection<List<Rule>> stages) {
    this.model = model;
    this.sources = sources;
    for (List<Rule> stage : stages) {
      Classes possible = chase(stage, unknown -> false);
      Predicate<Unknown> isTorn = unknown -> possible.valuesOf(unknown).size() > 1;
      possible.members().stream().filter(isTorn).map(possible::find).forEach(conflicts::add);
      Classes certain = chase(stage, isTorn);
      for (Unknown unknown : certain.members()) {
        merged.put(
            unknown, certain.valuesOf(unknown).stream().findAny().orElse(certain.find(unknown)));
      }
    }
  }

  Optional<Map<String, List<String>>> facts() {
    return NaiveEvaluator.run(
            model, sources, unknown -> List.of(merged.getOrDefault(unknown, unknown)))
        .facts(model);
  }

  private Classes chase(List<Rule> stage, Predicate<Unknown> isSetAside) {
    Classes classes = new Classes();
    for (boolean grew = true; grew; ) {
      NaiveEvaluator evaluated =
          NaiveEvaluator.run(
              model,
              sources,
              unknown ->
                  merged.containsKey(unknown)
                      ? List.of(merged.get(unknown))
                      : classes.standIns(unknown));
      grew = false;
      for (Rule rule : stage) {
        for (List<Object> pair : evaluated.rowsOf(rule.label())) {
          if (!pair.contains(null)
              && pair.stream()
                  .noneMatch(side -> side instanceof Unknown each && isSetAside.test(each))) {
            grew |=
                classes.unite(pair.get(0), pair.get(1)) || classes.unite(pair.get(1), pair.get(0));
          }
        }
      }
    }
    return classes;
  }

  /** Union-find over unknowns. A class's root is its least name, and holds its values. */
  private static final class Classes {
    private final Map<Unknown, Unknown> parents = new HashMap<>();
    private final Map<Unknown, Set<Object>> values = new HashMap<>();

    List<Unknown> members() {
      return List.copyOf(parents.keySet());
    }

    Unknown find(Unknown unknown) {
      Unknown parent = parents.getOrDefault(unknown, unknown);
      return parent.equals(unknown) ? unknown : find(parent);
    }

    Set<Object> valuesOf(Unknown unknown) {
      return values.computeIfAbsent(find(unknown), root -> new HashSet<>());
    }

    /** The name stays beside the values, so that a second value is found to be this class's. */
    List<Object> standIns(Unknown unknown) {
      return Stream.concat(Stream.of(find(unknown)), valuesOf(unknown).stream()).toList();
    }

    boolean unite(Object one, Object other) {
      if (!(one instanceof Unknown unknown)) {
        return false;
      }
      parents.putIfAbsent(unknown, unknown);
      if (!(other instanceof Unknown partner)) {
        return valuesOf(unknown).add(other);
      }
      parents.putIfAbsent(partner, partner);
      List<Unknown> roots =
          Stream.of(find(unknown), find(partner))
              .distinct()
              .sorted(Comparator.comparing(Unknown::name))
              .toList();
      if (roots.size() == 2) {
        valuesOf(roots.get(0)).addAll(valuesOf(roots.get(1)));
        parents.put(roots.get(1), roots.get(0));
      }
      return roots.size() == 2;
    }
  }
}
