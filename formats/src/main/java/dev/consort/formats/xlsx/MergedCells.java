package dev.consort.formats.xlsx;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cells that reach down over several rows. A sheet stores each in its first row alone. */
public final class MergedCells {
  private static final int MAX_COUNT = 1 << 22;

  private record Span(int column, int lastRow) {}

  private record Reach(@Nullable Cell cell, int lastRow) {}

  private final Map<Integer, List<Span>> spansByFirstRow = new HashMap<>();
  private final Map<Integer, Reach> reachByColumn = new HashMap<>();

  /** They are listed after the rows, so this is a pass of its own over the sheet. */
  MergedCells(WorkbookPart sheet) throws IOException {
    for (int count = 0; sheet.find("mergeCell", 0); count++) {
      if (count == MAX_COUNT) {
        throw sheet.fault("there are more than " + MAX_COUNT + " merged cells");
      }
      String range = sheet.required("ref");
      int colon = range.indexOf(':');
      Address first = Address.parse(colon < 0 ? range : range.substring(0, colon));
      Address last = Address.parse(range.substring(colon + 1));
      spansByFirstRow
          .computeIfAbsent(first.row(), row -> new ArrayList<>())
          .add(new Span(first.column(), last.row()));
    }
  }

  /** Notes the merged cells that start in a row. Rows must come in order. */
  public void pass(Row row) {
    for (Span span : spansByFirstRow.getOrDefault(row.number(), List.of())) {
      reachByColumn.put(span.column(), new Reach(row.cell(span.column()), span.lastRow()));
    }
  }

  /** The cell of a row already passed that covers a place, if one does and is not empty. */
  public @Nullable Cell over(Row row, int column) {
    Reach reach = reachByColumn.get(column);
    return reach != null && row.number() <= reach.lastRow() ? reach.cell() : null;
  }
}
