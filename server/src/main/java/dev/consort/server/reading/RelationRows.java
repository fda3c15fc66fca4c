package dev.consort.server.reading;

import dev.consort.algebra.program.Relation;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Snapshot;
import dev.consort.project.browsing.Pages;
import dev.consort.project.browsing.Position;
import dev.consort.project.browsing.Selection;
import dev.consort.project.printing.OutputRows;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One relation's rows as {@code show} prints them, and its latest changes as {@code diff} does. */
final class RelationRows {
  private final Cursors cursors = new Cursors();

  void rows(Context context, Snapshot snapshot) {
    Relation relation = Relations.named(context, snapshot);
    List<String> columns = OutputRows.columns(relation);
    Parameters asked = new Parameters(context, parameters(columns));
    Pages pages = snapshot.pages(relation.name(), selection(asked, columns));
    Optional<TableAnswer> file = TableAnswer.of(asked);
    Optional<Long> limit = asked.number("limit", JsonLinesAnswer.MOST);
    if (limit.isPresent()) {
      page(context, asked, pages, columns, limit.get().intValue());
    } else if (asked.text("after").isPresent() || asked.text("before").isPresent()) {
      throw Refusal.badRequest("`after` needs `limit`, and so does `before`");
    } else if (file.isPresent()) {
      file.get()
          .send(context, columns, out -> pages.all(row -> out.accept(OutputRows.printable(row))));
    } else {
      JsonLinesAnswer.describe(context, pages.count(), Optional.empty());
      JsonLinesAnswer.send(context, columns, out -> pages.all(printing(out)));
    }
  }

  private void page(
      Context context, Parameters asked, Pages pages, List<String> columns, int limit) {
    Optional<Position> after = asked.text("after").map(cursors::read);
    Optional<Position> before = asked.text("before").map(cursors::read);
    if (after.isPresent() && before.isPresent()) {
      throw Refusal.badRequest("give `after` or `before`, but not both");
    }
    Optional<Position> start = after.or(() -> before.flatMap(end -> pages.back(end, limit)));
    Pages.Page page = pages.page(start, limit);
    long offset = start.map(pages::countUpTo).orElse(0L);
    long total = page.next().isEmpty() ? offset + page.rows().size() : pages.count();
    JsonLinesAnswer.describe(context, total, page.next().map(cursors::write));
    context.header("Consort-Offset", Long.toString(offset));
    if (offset > 0) {
      context.header("Consort-Previous", cursors.write(start.orElseThrow()));
    }
    JsonLinesAnswer.send(context, columns, out -> page.rows().forEach(printing(out)));
  }

  private static String[] parameters(List<String> columns) {
    return Stream.concat(
            Stream.of(
                "limit", "after", "before", "search", "sort", "certain", "format", "spreadsheet"),
            columns.stream().flatMap(column -> Stream.of("is." + column, "null." + column)))
        .toArray(String[]::new);
  }

  private static Selection selection(Parameters asked, List<String> columns) {
    List<Selection.Filter> filters = new ArrayList<>();
    for (String column : columns) {
      asked.text("is." + column).ifPresent(it -> filters.add(new Selection.Filter(column, it)));
      if (asked.flag("null." + column)) {
        filters.add(new Selection.Filter(column, null));
      }
    }
    return new Selection(
        asked.text("search").orElse(""),
        asked.flag("certain"),
        asked.text("sort").orElse(""),
        filters);
  }

  static void diff(Context context, Snapshot snapshot) {
    Parameters asked = new Parameters(context, "limit", "format", "spreadsheet");
    String name = Relations.named(context, snapshot).name();
    DiffAnswer.send(context, asked, (limit, changes) -> snapshot.diff(name, limit, changes));
  }

  private static Consumer<List<@Nullable Object>> printing(RowWriter out) {
    return row -> out.write(OutputRows.printable(row));
  }
}
