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
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One relation's rows as {@code show} prints them, and its latest changes as {@code diff} does. */
final class RelationRows {
  private final Cursors cursors = new Cursors();

  void rows(Context context, Snapshot snapshot) {
    Parameters asked = new Parameters(context, "limit", "after", "search", "sort", "certain");
    Relation relation = Relations.named(context, snapshot);
    Selection selection =
        new Selection(
            asked.text("search").orElse(""), asked.flag("certain"), asked.text("sort").orElse(""));
    Optional<Position> after = asked.text("after").map(cursors::read);
    Optional<Long> limit = asked.number("limit", JsonLinesAnswer.MOST);
    if (limit.isEmpty() && after.isPresent()) {
      throw Refusal.badRequest("`after` needs `limit`");
    }
    Pages pages = snapshot.pages(relation.name(), selection);
    List<String> columns = OutputRows.columns(relation);
    if (limit.isEmpty()) {
      JsonLinesAnswer.describe(context, pages.count(), Optional.empty());
      JsonLinesAnswer.send(context, columns, out -> pages.all(printing(out)));
      return;
    }
    Pages.Page page = pages.page(after, limit.get().intValue());
    boolean isWhole = after.isEmpty() && page.next().isEmpty();
    long total = isWhole ? page.rows().size() : pages.count();
    JsonLinesAnswer.describe(context, total, page.next().map(cursors::write));
    JsonLinesAnswer.send(context, columns, out -> page.rows().forEach(printing(out)));
  }

  static void diff(Context context, Snapshot snapshot) {
    long limit =
        new Parameters(context, "limit")
            .number("limit", JsonLinesAnswer.MOST)
            .orElse(Long.MAX_VALUE);
    String name = Relations.named(context, snapshot).name();
    JsonLinesAnswer.send(
        context,
        OutputRows.LINE_COLUMNS,
        out ->
            snapshot.diff(
                name, limit, (relation, change) -> out.write(OutputRows.line(relation, change))));
  }

  private static Consumer<List<@Nullable Object>> printing(RowWriter out) {
    return row -> out.write(OutputRows.printable(row));
  }
}
