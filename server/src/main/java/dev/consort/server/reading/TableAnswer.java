package dev.consort.server.reading;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.errors.Problem;
import dev.consort.formats.FormatException;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.server.http.AnswerSpool;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Answers with a file to take away: CSV, TSV or a workbook, as the command line writes them. */
final class TableAnswer {
  /** A sign alone, or before a plain number, computes nothing. */
  private static final Pattern FORMULA = Pattern.compile("\\s*+(?:[=@]|[+-](?![0-9.]*+$))");

  private final OutputFormat format;
  private final boolean isForSpreadsheet;
  private long guarded;

  /** Takes one row after another. */
  @FunctionalInterface
  interface Lines extends Consumer<List<? extends @Nullable Object>> {}

  private TableAnswer(OutputFormat format, boolean isForSpreadsheet) {
    this.format = format;
    this.isForSpreadsheet = isForSpreadsheet && format.isText();
  }

  /** What {@code format} and {@code spreadsheet} ask for. It is nothing for the usual JSON. */
  static Optional<TableAnswer> of(Parameters asked) {
    Optional<TableAnswer> table =
        asked
            .oneOf("format", List.of("json", "csv", "tsv", "xlsx"))
            .filter(name -> !name.equals("json"))
            .map(name -> OutputFormat.valueOf(name.toUpperCase(Locale.ROOT)))
            .map(format -> new TableAnswer(format, asked.flag("spreadsheet")));
    if (table.isEmpty() && asked.flag("spreadsheet")) {
      throw Refusal.badRequest("`spreadsheet` needs `format` to be csv or tsv");
    }
    if (table.isPresent() && asked.text("limit").isPresent()) {
      throw Refusal.badRequest("a file holds all rows, so `format` takes no `limit`");
    }
    return table;
  }

  void send(Context context, List<String> columns, Consumer<Lines> rows) {
    OutputStream bytes = AnswerSpool.of(context);
    long[] total = {0};
    try {
      if (isForSpreadsheet) {
        // Without a byte order mark, Excel reads UTF-8 as the machine's own code page.
        bytes.write("\ufeff".getBytes(UTF_8));
      }
      RowWriter out = format.open(bytes, columns.stream().map(this::asText).toList());
      rows.accept(
          row -> {
            total[0]++;
            out.write(isForSpreadsheet ? row.stream().map(this::asCell).toList() : row);
          });
      out.close();
    } catch (FormatException tooLarge) {
      throw Problem.of(Problem.Category.LIMIT, tooLarge.problem()).withHelp("use CSV").exception();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    context
        .contentType(contentType())
        .header("Content-Disposition", "attachment")
        .header("Consort-Total", Long.toString(total[0]))
        .header("Consort-Guarded", Long.toString(guarded));
  }

  private @Nullable Object asCell(@Nullable Object value) {
    return value == null || value instanceof Number ? value : asText(ValueSpelling.text(value));
  }

  private String asText(String text) {
    if (isForSpreadsheet && FORMULA.matcher(text).lookingAt()) {
      guarded++;
      return "'" + text;
    }
    return text;
  }

  private String contentType() {
    if (format == OutputFormat.XLSX) {
      return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
    }
    return (format == OutputFormat.CSV ? "text/csv" : "text/tab-separated-values")
        + "; charset=utf-8";
  }
}
