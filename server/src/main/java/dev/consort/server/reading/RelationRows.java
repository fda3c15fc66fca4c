package dev.consort.server.reading;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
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
  private static final int MOST_OFFSETS = 256;

  /** The rows that a request pages through. A version that is derived again may have others. */
  private record Listing(
      long version, long mark, boolean isPast, String relation, Selection selection) {}

  private record Start(Listing listing, String cursor) {}

  private final Cursors cursors = new Cursors();

  /** A page knows where the next one starts, which saves that one a pass over the rows. */
  private final Cache<Start, Long> offsets =
      CacheBuilder.newBuilder().maximumSize(MOST_OFFSETS).build();

  void rows(Context context, Snapshot snapshot) {
    Relation relation = Relations.named(context, snapshot);
    List<String> columns = OutputRows.columns(relation);
    Parameters asked = new Parameters(context, parameters(columns));
    Selection selection = selection(asked, columns);
    Pages pages = snapshot.pages(relation.name(), selection);
    Optional<TableAnswer> file = TableAnswer.of(asked);
    Optional<Long> limit = asked.number("limit", JsonLinesAnswer.MOST);
    if (limit.isPresent()) {
      var listing =
          new Listing(
              snapshot.version(),
              snapshot.mark(),
              asked.text(Parameters.AT).isPresent(),
              relation.name(),
              selection);
      Pages.Page page = page(context, asked, pages, listing, limit.get().intValue());
      JsonLinesAnswer.send(context, columns, out -> page.rows().forEach(printing(out)));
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

  /** Reads the page, and says in the headers where it lies. */
  private Pages.Page page(
      Context context, Parameters asked, Pages pages, Listing listing, int limit) {
    Optional<Position> after = asked.text("after").map(cursors::read);
    Optional<Position> before = asked.text("before").map(cursors::read);
    if (after.isPresent() && before.isPresent()) {
      throw Refusal.badRequest("give `after` or `before`, but not both");
    }
    Optional<Position> start = after.or(() -> before.flatMap(end -> pages.back(end, limit)));
    Pages.Page page = pages.page(start, limit);
    long offset =
        asked
            .text("after")
            .map(cursor -> offsets.getIfPresent(new Start(listing, cursor)))
            .or(() -> start.map(pages::countUpTo))
            .orElse(0L);
    long end = offset + page.rows().size();
    Optional<String> next = page.next().map(cursors::write);
    next.ifPresent(cursor -> offsets.put(new Start(listing, cursor), end));
    JsonLinesAnswer.describe(context, next.isEmpty() ? end : pages.count(), next);
    context.header("Consort-Offset", Long.toString(offset));
    if (offset > 0) {
      context.header("Consort-Previous", cursors.write(start.orElseThrow()));
    }
    return page;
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
