package dev.consort.rules.checking;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The {@code accept}s and {@code reject}s, checked against each other by hashing, so that many cost
 * little.
 */
public record Decisions(List<WrittenRow> accepted, List<WrittenRow> rejected) {
  static Decisions check(
      List<Author> authors, List<Policies.Key> keys, Schema names, List<Problem> problems) {
    Decisions decisions = new Decisions(new ArrayList<>(), new ArrayList<>());
    for (Author author : authors) {
      Schema schema = names.seenBy(author);
      for (Statement.Decision decision : author.only(Statement.Decision.class).toList()) {
        Relation relation = schema.resolveOwn(decision.row().name(), "decide on", problems);
        if (relation != null) {
          row(decision, relation, problems)
              .map(author::qualify)
              .ifPresent((decision.accepts() ? decisions.accepted : decisions.rejected)::add);
        }
      }
    }
    decisions.refuseAcceptingTheRejected(problems);
    keys.forEach(key -> decisions.refuseAcceptingRivals(key, problems));
    return decisions;
  }

  /** What a decision is about. Only a rejection may have wildcards. */
  private static Optional<WrittenRow> row(
      Statement.Decision decision, Relation relation, List<Problem> problems) {
    Optional<List<WrittenCell>> cells =
        WrittenCells.of(decision.row(), relation, !decision.accepts(), problems);
    if (relation.kind() != Relation.Kind.RELATION
        && cells.stream().flatMap(List::stream).anyMatch(WrittenCell.Unknown.class::isInstance)) {
      problems.add(
          Problem.of(
                  Problem.Category.TYPE,
                  (relation.kind() == Relation.Kind.VIEW ? "the view `" : "the source `")
                      + relation.name()
                      + "` cannot hold an unknown")
              .at(decision.row().place()));
      return Optional.empty();
    }
    return cells.map(each -> new WrittenRow(relation, each, decision.row().place()));
  }

  /** The columns that a pattern fixes. */
  public static List<Integer> fixedColumns(WrittenRow pattern) {
    return IntStream.range(0, pattern.cells().size())
        .filter(column -> !(pattern.cells().get(column) instanceof WrittenCell.Any))
        .boxed()
        .toList();
  }

  private void refuseAcceptingTheRejected(List<Problem> problems) {
    Map<String, Map<List<Integer>, Map<List<WrittenCell>, WrittenRow>>> patterns = new HashMap<>();
    for (WrittenRow pattern : rejected) {
      List<Integer> columns = fixedColumns(pattern);
      patterns
          .computeIfAbsent(pattern.relation().node(), node -> new LinkedHashMap<>())
          .computeIfAbsent(columns, shape -> new HashMap<>())
          .putIfAbsent(project(pattern, columns), pattern);
    }
    for (WrittenRow row : accepted) {
      patterns
          .getOrDefault(row.relation().node(), Map.of())
          .forEach(
              (columns, byValues) -> {
                WrittenRow pattern = byValues.get(project(row, columns));
                if (pattern != null) {
                  problems.add(
                      contradiction(
                          "this row of `"
                              + row.relation().name()
                              + "` is both accepted and rejected",
                          row,
                          "it is rejected here",
                          pattern));
                }
              });
    }
  }

  private void refuseAcceptingRivals(Policies.Key key, List<Problem> problems) {
    Map<List<WrittenCell>, WrittenRow> byKey = new HashMap<>();
    for (WrittenRow row : accepted) {
      List<WrittenCell> values =
          row.relation().node().equals(key.relation().node()) ? project(row, key.columns()) : null;
      WrittenRow rival =
          values == null || values.contains(new WrittenCell.Value(null))
              ? null
              : byKey.putIfAbsent(values, row);
      if (rival != null && !rival.cells().equals(row.cells())) {
        problems.add(
            contradiction(
                "two accepted rows of `" + row.relation().name() + "` have the same key",
                row,
                "the other is accepted here",
                rival));
      }
    }
  }

  private static Problem contradiction(
      String message, WrittenRow row, String note, WrittenRow other) {
    return Problem.of(Problem.Category.INPUT, message)
        .at(row.place())
        .withNote(note, other.place())
        .withHelp("withdraw one of the two with `consort forget`");
  }

  private static List<WrittenCell> project(WrittenRow row, List<Integer> columns) {
    return columns.stream().map(row.cells()::get).toList();
  }
}
