package dev.consort.project.sources;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import dev.consort.formats.Printable;
import dev.consort.formats.RecordReader;
import dev.consort.formats.WantedColumn;
import dev.consort.project.folder.InputErrors;
import dev.consort.project.sources.cells.Misfit;
import dev.consort.project.sources.cells.TypedCells;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file as a stream of one source's typed rows. Every fault is a {@link ConsortException}. */
public final class RowReader implements AutoCloseable {
  private final String file;
  private final Column[] columns;
  private final TypedCells cells;
  private final RecordReader records;
  private final @Nullable Object[] row;

  RowReader(Input input, Relation source, List<String> selectors, SourceOptions options) {
    file = input.name();
    columns = source.columns().toArray(new Column[0]);
    cells = new TypedCells(options.cells());
    row = new Object[columns.length];
    try {
      records = Readers.open(input, options, wanted(source.columns(), selectors), source.columns());
    } catch (FormatException fault) {
      throw InputErrors.of(fault);
    }
  }

  /** Opens a file in any format that a source may have. */
  public static RowReader open(Input file, Relation source, List<SourceFeed.Option> options) {
    return new RowReader(file, source, List.of(), SourceOptions.of(options));
  }

  private static List<WantedColumn> wanted(List<Column> columns, List<String> selectors) {
    List<WantedColumn> wanted = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      boolean isSelected = i < selectors.size() && !selectors.get(i).isEmpty();
      wanted.add(new WantedColumn(columns.get(i).name(), isSelected ? selectors.get(i) : null));
    }
    return wanted;
  }

  /** The next row, in an array that is used again for the one after; or null at the end. */
  public @Nullable Object @Nullable [] next() {
    @Nullable String[] record;
    try {
      record = records.next();
    } catch (FormatException fault) {
      throw InputErrors.of(fault);
    }
    if (record == null) {
      return null;
    }
    for (int i = 0; i < row.length; i++) {
      String text = record[i];
      try {
        row[i] =
            text == null
                ? null
                : cells.value(text, columns[i], records.isLiteral(i), records.isJson());
      } catch (Misfit misfit) {
        throw error(records, i, String.valueOf(text), columns[i], misfit);
      }
    }
    return row;
  }

  /** The line of the row last read. */
  public Place place() {
    return new Place(file, records.line(), 0, 0);
  }

  @Override
  public void close() {
    try {
      records.close();
    } catch (FormatException fault) {
      throw InputErrors.of(fault);
    }
  }

  static ConsortException error(
      RecordReader records, int cell, String text, Column column, Misfit misfit) {
    String message =
        Printable.excerpt(text) + " in column `" + column.name() + "` " + misfit.getMessage();
    FormatException fault =
        records
            .errorAt(cell, message, misfit.help())
            .as(
                misfit.needsOption()
                    ? FormatException.Kind.NEEDS_OPTION
                    : FormatException.Kind.OTHER);
    return InputErrors.problem(fault, text.codePointCount(0, text.length())).exception();
  }
}
