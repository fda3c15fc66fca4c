package dev.consort.server.reading;

import dev.consort.algebra.program.Relation;
import dev.consort.project.Change;
import dev.consort.project.printing.OutputRows;
import io.javalin.http.Context;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One relation's changed rows: as {@code diff} prints them in JSON, or as a table. */
final class DiffAnswer {
  private DiffAnswer() {}

  /** Gives up to so many changes under a relation's old columns, and as many under its new. */
  @FunctionalInterface
  interface ChangedRows {
    void read(long limit, BiConsumer<Relation, Change> changes);
  }

  static void send(Context context, Parameters asked, ChangedRows rows) {
    Optional<TableAnswer> file = TableAnswer.of(asked);
    if (file.isPresent()) {
      tabulate(context, file.get(), rows);
      return;
    }
    long limit = asked.number("limit", JsonLinesAnswer.MOST).orElse(Long.MAX_VALUE);
    JsonLinesAnswer.send(
        context,
        OutputRows.LINE_COLUMNS,
        out ->
            rows.read(limit, (relation, change) -> out.write(OutputRows.line(relation, change))));
  }

  /** After an edit of the columns the table has both the old and the new. */
  private static void tabulate(Context context, TableAnswer file, ChangedRows rows) {
    Set<String> found = new LinkedHashSet<>();
    rows.read(1, (relation, change) -> found.addAll(OutputRows.columns(relation)));
    List<String> columns = List.copyOf(found);
    List<String> heads = new ArrayList<>(columns);
    String weight = "weight";
    while (found.contains(weight)) {
      weight = "_" + weight;
    }
    heads.add(0, weight);
    file.send(
        context,
        heads,
        out ->
            rows.read(
                Long.MAX_VALUE, (relation, change) -> out.accept(line(columns, relation, change))));
  }

  private static List<@Nullable Object> line(
      List<String> columns, Relation relation, Change change) {
    List<@Nullable Object> line = new ArrayList<>(Collections.nCopies(1 + columns.size(), null));
    line.set(0, change.weight());
    List<@Nullable Object> values = OutputRows.printable(change.row());
    for (int column = 0; column < values.size(); column++) {
      line.set(1 + columns.indexOf(relation.columns().get(column).name()), values.get(column));
    }
    return line;
  }
}
