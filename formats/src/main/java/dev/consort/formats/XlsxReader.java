package dev.consort.formats;

import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/**
 * Reads one sheet of a workbook: the one named, or else the first visible one that has the wanted
 * columns. An error's line and column are the sheet's row and column.
 */
final class XlsxReader implements RecordReader {
  /** Limits both the zipped file and its table of texts, since memory holds the two. */
  private static final int MAX_MEBIBYTES = 256;

  private final String file;
  private final @Nullable String nullText;
  private final ReadableWorkbook workbook;
  private final Selection.Layout layout;
  private Iterator<Row> rows = Collections.emptyIterator();
  private @Nullable Row row;
  private boolean repeat;

  XlsxReader(Input input, ReadOptions options, Selection selection) {
    file = input.name();
    nullText = options.nullText();
    workbook = open(input);
    List<Sheet> sheets = sheets(options.sheet());
    layout = options.header() ? findHeader(sheets, selection) : findFirstRow(sheets, selection);
  }

  @Override
  public List<String> columns() {
    return layout.names;
  }

  @Override
  public @Nullable String @Nullable [] next() {
    if (!repeat && !advance()) {
      return null;
    }
    repeat = false;
    @Nullable String[] record = new String[layout.positions.length];
    for (int i = 0; i < record.length; i++) {
      Cell cell = cell(layout.positions[i]);
      if (cell != null && cell.getFormula() != null && cell.getRawValue() == null) {
        throw errorAt(i, "this formula has no saved value", "open the workbook and save it again");
      }
      String text = XlsxCells.text(cell);
      record[i] = Objects.equals(text, nullText) ? null : text;
    }
    return record;
  }

  @Override
  public FormatException errorAt(int cell, String problem, @Nullable String help) {
    return new FormatException(problem, file, row().getRowNum(), layout.positions[cell] + 1, help);
  }

  @Override
  public boolean isLiteral(int cell) {
    return XlsxCells.isLiteral(cell(layout.positions[cell]));
  }

  /** The workbook is in memory, and its file was closed when it had been read. */
  @Override
  public void close() {}

  private ReadableWorkbook open(Input input) {
    byte[] zipped;
    try (InputStream in = input.open()) {
      zipped = in.readNBytes((MAX_MEBIBYTES << 20) + 1);
    } catch (IOException failure) {
      throw FormatException.unreadable(file, 0, failure);
    }
    if (zipped.length == 0) {
      throw Records.empty(file);
    }
    try {
      if (zipped.length <= MAX_MEBIBYTES << 20 && textBytes(zipped) <= MAX_MEBIBYTES << 20) {
        return new ReadableWorkbook(
            new ByteArrayInputStream(zipped), new ReadingOptions(true, false));
      }
    } catch (IOException | RuntimeException failure) {
      throw damaged(failure);
    }
    throw new FormatException(
        "the workbook or its text is larger than the limit of " + MAX_MEBIBYTES + " MiB",
        file,
        "save the sheet as CSV");
  }

  private static long textBytes(byte[] zipped) throws IOException {
    try (ZipFile zip = ZipFile.builder().setByteArray(zipped).get()) {
      ZipArchiveEntry texts = zip.getEntry("xl/sharedStrings.xml");
      return texts == null ? 0 : texts.getSize();
    }
  }

  private List<Sheet> sheets(@Nullable String name) {
    List<Sheet> sheets =
        workbook
            .getSheets()
            .filter(
                sheet ->
                    name == null
                        ? sheet.getVisibility() == SheetVisibility.VISIBLE
                        : sheet.getName().equalsIgnoreCase(name))
            .toList();
    if (sheets.isEmpty() && name != null) {
      throw new FormatException(
          "no sheet named " + Printable.excerpt(name),
          file,
          workbook
              .getSheets()
              .map(sheet -> Printable.excerpt(sheet.getName()))
              .collect(joining(", ", "the workbook has ", "")));
    }
    return sheets;
  }

  private Selection.Layout findHeader(List<Sheet> sheets, Selection selection) {
    Header best = null;
    for (Sheet sheet : sheets) {
      start(sheet);
      for (int above = 0; above <= Selection.MAX_TITLE_RECORDS && advance(); above++) {
        var header = new Header(texts(), file, row().getRowNum());
        if (selection.isMetBy(header, above == 0 ? null : best)) {
          return selection.byName(header);
        }
        best = selection.closer(best, header);
      }
    }
    if (best == null) {
      throw Records.empty(file);
    }
    return selection.byName(best);
  }

  private Selection.Layout findFirstRow(List<Sheet> sheets, Selection selection) {
    for (Sheet sheet : sheets) {
      start(sheet);
      if (advance()) {
        repeat = true;
        return selection.byPosition(row().getCellCount());
      }
    }
    throw Records.empty(file);
  }

  private void start(Sheet sheet) {
    try {
      rows = sheet.openStream().iterator();
    } catch (IOException | RuntimeException failure) {
      throw damaged(failure);
    }
  }

  /** Moves to the next row that holds anything. */
  private boolean advance() {
    try {
      while (rows.hasNext()) {
        row = rows.next();
        if (!row.stream().allMatch(XlsxCells::isBlank)) {
          return true;
        }
      }
      return false;
    } catch (RuntimeException failure) {
      throw damaged(failure);
    }
  }

  private List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (Cell cell : row()) {
      texts.add(Objects.requireNonNullElse(XlsxCells.text(cell), ""));
    }
    return texts;
  }

  private @Nullable Cell cell(int position) {
    return position < row().getCellCount() ? row().getCell(position) : null;
  }

  private Row row() {
    return Objects.requireNonNull(row);
  }

  private FormatException damaged(Exception cause) {
    var failure =
        new FormatException(
            "not a readable xlsx workbook: " + cause.getMessage(),
            file,
            "save it as .xlsx without a password, or name its real format with the `format` option");
    failure.initCause(cause);
    return failure;
  }
}
