package dev.consort.project.scripts;

import dev.consort.algebra.program.Relation;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * All that a project shows at one version, as sorted lines with one per copy of a row.
 *
 * @param rows by the relation's name in lower case, as facts
 * @param diff the same, each after its sign
 */
public record Contents(
    long version, Map<String, List<String>> rows, Map<String, List<String>> diff) {
  public static Contents of(Project project) {
    try (Snapshot snapshot = project.snapshot()) {
      return of(snapshot);
    }
  }

  public static Contents of(Snapshot snapshot) {
    return new Contents(snapshot.version(), rowsOf(snapshot), lines(snapshot::diff));
  }

  public static Map<String, List<String>> rowsOf(Snapshot snapshot) {
    Map<String, List<String>> rows = new TreeMap<>();
    for (Relation relation : snapshot.program().relations()) {
      rows.put(
          relation.node(),
          snapshot.rows(relation.name()).stream()
              .map(row -> Values.fact(relation, row))
              .sorted()
              .toList());
    }
    return rows;
  }

  /** The lines of a diff that is given row by row. */
  public static Map<String, List<String>> lines(Consumer<BiConsumer<Relation, Change>> changes) {
    Map<String, List<String>> diff = new TreeMap<>();
    changes.accept(
        (relation, change) ->
            add(diff, relation.node(), Values.fact(relation, change.row()), change.weight()));
    diff.values().forEach(Collections::sort);
    return diff;
  }

  /** The diff that leads from some rows to others. */
  public static Map<String, List<String>> between(
      Map<String, List<String>> before, Map<String, List<String>> after) {
    Map<String, List<String>> diff = new TreeMap<>();
    Set<String> names = new TreeSet<>(before.keySet());
    names.addAll(after.keySet());
    for (String name : names) {
      Map<String, Long> weights = new TreeMap<>();
      before.getOrDefault(name, List.of()).forEach(row -> weights.merge(row, -1L, Long::sum));
      after.getOrDefault(name, List.of()).forEach(row -> weights.merge(row, 1L, Long::sum));
      weights.forEach((row, weight) -> add(diff, name, row, weight));
    }
    diff.values().forEach(Collections::sort);
    return diff;
  }

  /** A diff without the rows that it both deletes and inserts, as one that changes columns may. */
  public static Map<String, List<String>> netted(Map<String, List<String>> diff) {
    Map<String, List<String>> deleted = new TreeMap<>();
    Map<String, List<String>> inserted = new TreeMap<>();
    diff.forEach(
        (name, lines) ->
            lines.forEach(
                line ->
                    (line.startsWith("-") ? deleted : inserted)
                        .computeIfAbsent(name, key -> new ArrayList<>())
                        .add(line.substring(2))));
    return between(deleted, inserted);
  }

  private static void add(Map<String, List<String>> diff, String name, String row, long weight) {
    for (long copy = 0; copy < Math.abs(weight); copy++) {
      diff.computeIfAbsent(name, key -> new ArrayList<>()).add((weight > 0 ? "+ " : "- ") + row);
    }
  }
}
