package dev.consort.server.reading;

import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.server.http.AnswerSpool;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Answers in JSON Lines, byte for byte as the command line prints them. */
final class JsonLinesAnswer {
  /** The most that one page holds. */
  static final int MOST = 10_000;

  private JsonLinesAnswer() {}

  /** Says how many lines all pages hold, and what to send as {@code after} for the next. */
  static void describe(Context context, long total, Optional<String> next) {
    context.header("Consort-Total", Long.toString(total));
    next.ifPresent(cursor -> context.header("Consort-Next", cursor));
  }

  /** Sends the rows, without holding them in memory. */
  static void send(Context context, List<String> columns, Consumer<RowWriter> rows) {
    context.contentType("application/x-ndjson");
    RowWriter out = OutputFormat.JSON.open(AnswerSpool.of(context), columns);
    rows.accept(out);
    out.close();
  }
}
