package dev.consort.formats;

import dev.consort.formats.FormatException.Kind;
import java.io.IOException;
import java.util.List;
import java.util.Map;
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

  private static final List<String> JSON_STARTS = List.of("{", "[{", "[[", "[]");

  private static final int SHORT_LOOK = 64;

  private Records() {}

  /** Reads the wanted columns, in the order given. */
  public static RecordReader open(Input input, ReadOptions options, List<WantedColumn> wanted) {
    return openSelection(input, options, new WantedColumns(wanted, false));
  }

  /** Reads every column, in the file's order. The required ones tell the header from a title. */
  public static RecordReader openAll(
      Input input, ReadOptions options, List<WantedColumn> required) {
    return openSelection(input, options, new WantedColumns(required, true));
  }

  private static RecordReader openSelection(
      Input input, ReadOptions options, WantedColumns selection) {
    Format format = options.formatOf(input.name()).orElse(null);
    if (format == null) {
      return openText(input, null, options, selection);
    }
    return switch (format) {
      case CSV, TSV, JSONL, JSON -> openText(input, format, options, selection);
      case XLSX -> new XlsxReader(input, options, selection);
      case NTRIPLES, TURTLE, RDFXML -> new RdfReader(input, format, options, selection);
      case PARQUET, XML -> throw notReadHere(input, format);
    };
  }

  /** Guesses at the tables in a file that can be opened more than once. */
  public static List<FileLayout> layouts(Input input, ReadOptions options) {
    Format format = options.formatOf(input.name()).orElseGet(() -> textFormat(input, options));
    return switch (format) {
      case CSV, TSV -> List.of(TableGuess.ofText(input, format, options));
      case JSON, JSONL -> List.of(JsonGuess.of(input, format, options));
      case XLSX -> TableGuess.ofWorkbook(input, options);
      case NTRIPLES, TURTLE, RDFXML ->
          List.of(new FileLayout(format, "", Map.of(), Map.of(), RdfReader.COLUMNS, List.of()));
      case PARQUET, XML -> throw notReadHere(input, format);
    };
  }

  private static Format textFormat(Input input, ReadOptions options) {
    DecodedText text = DecodedText.open(input, options.encoding());
    try {
      String start = firstMarks(text);
      if (start.equals("<")) {
        throw new FormatException(
                "this looks like XML or a web page",
                input.name(),
                "if it is data, name its kind with the option `format`")
            .as(Kind.NEEDS_OPTION);
      }
      return JSON_STARTS.contains(start) ? Format.JSON : Format.CSV;
    } finally {
      text.close();
    }
  }

  private static FormatException notReadHere(Input input, Format format) {
    return new FormatException(
        format + " files cannot be read here", input.name(), "use CSV, TSV, JSON or xlsx");
  }

  private static RecordReader openText(
      Input input, @Nullable Format format, ReadOptions options, WantedColumns selection) {
    DecodedText decoded = DecodedText.open(input, options.encoding());
    try {
      // A server reads many short texts of JSON Lines, of which only the first marks are looked at.
      var ahead =
          format == Format.JSONL
              ? new RewindableReader(decoded.characters(), SHORT_LOOK)
              : new RewindableReader(decoded.characters());
      String start = firstMarks(decoded.from(ahead));
      ahead.rewind();
      DecodedText text = decoded.from(ahead);
      if (start.isEmpty()) {
        throw empty(input.name());
      }
      if (format == Format.JSONL
          || format == Format.JSON
          || (format == null && JSON_STARTS.contains(start))) {
        boolean byLine = format == Format.JSONL && !start.startsWith("[");
        return JsonReader.open(text, byLine, options, selection);
      }
      if (options.rows() != null) {
        throw new FormatException(
            "the option `rows` applies only to JSON and XML", input.name(), null);
      }
      return new DelimitedReader(
          new Lines(text), format == Format.TSV ? '\t' : ',', options, selection);
    } catch (RuntimeException failure) {
      decoded.close();
      throw failure;
    }
  }

  /** The first character that is not white space; and after a bracket, the next one too. */
  private static String firstMarks(DecodedText text) {
    String marks = "";
    try {
      while (marks.isEmpty() || marks.equals("[")) {
        int character = text.characters().read();
        if (character < 0) {
          break;
        }
        marks += " \t\r\n".indexOf(character) < 0 ? Character.toString(character) : "";
      }
    } catch (IOException failure) {
      throw FormatException.unreadable(text.file(), 0, failure);
    }
    return marks;
  }

  static FormatException empty(String file) {
    return new FormatException(
            "the file is empty", file, "for no rows, use a CSV or TSV file with only its header")
        .as(Kind.EMPTY);
  }
}
