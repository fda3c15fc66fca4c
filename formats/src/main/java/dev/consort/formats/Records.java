package dev.consort.formats;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Opens a file as records of text cells.
 *
 * <pre>{@code
 * try (var reader = Records.open(Input.file(path), ReadOptions.DEFAULT, columns)) {
 *   for (var cells = reader.next(); cells != null; cells = reader.next()) { ... }
 * }
 * }</pre>
 *
 * A record is handed over as soon as its line has arrived, and memory holds one record at a time.
 */
public final class Records {
  /** The most characters in one record. */
  public static final int MAX_RECORD_LENGTH = 16 << 20;

  /** The most cells in one record. */
  public static final int MAX_COLUMNS = 1 << 16;

  private static final String EMPTY = "the file is empty";

  private Records() {}

  /** Reads the wanted columns, in the order given. */
  public static RecordReader open(Input input, ReadOptions options, List<WantedColumn> wanted) {
    return openSelection(input, options, new Selection(wanted, false));
  }

  /** Reads every column, in the file's order. The required ones tell the header from a title. */
  public static RecordReader openAll(
      Input input, ReadOptions options, List<WantedColumn> required) {
    return openSelection(input, options, new Selection(required, true));
  }

  private static RecordReader openSelection(Input input, ReadOptions options, Selection selection) {
    Format format = options.formatOf(input.name()).orElse(null);
    if (format == null) {
      return openText(input, null, options, selection);
    }
    return switch (format) {
      case CSV, TSV, JSONL -> openText(input, format, options, selection);
      case XLSX -> new XlsxReader(input, options, selection);
      case PARQUET, XML ->
          throw new FormatException(
              format + " files cannot be read here",
              input.name(),
              "use CSV, TSV, JSON Lines or xlsx");
    };
  }

  private static RecordReader openText(
      Input input, @Nullable Format format, ReadOptions options, Selection selection) {
    var lines = new Lines(DecodedText.open(input, options.encoding()));
    try {
      do {
        if (!lines.next()) {
          throw empty(input.name());
        }
      } while (lines.isBlank());
      if (format == Format.JSONL
          || (format == null && lines.slice(0, lines.length()).stripLeading().startsWith("{"))) {
        return new JsonLinesReader(lines, options, selection);
      }
      return new DelimitedReader(lines, format == Format.TSV ? '\t' : ',', options, selection);
    } catch (RuntimeException failure) {
      lines.close();
      throw failure;
    }
  }

  /** Whether a file could not be opened only because it holds nothing. */
  public static boolean wasEmpty(FormatException fault) {
    return fault.problem().equals(EMPTY);
  }

  static FormatException empty(String file) {
    return new FormatException(
        EMPTY, file, "for no rows, use a CSV or TSV file with only its header");
  }
}
