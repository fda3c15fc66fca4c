package dev.consort.server.reading;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.consort.algebra.Column;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.Answer;
import dev.consort.project.Project;
import dev.consort.server.http.EventId;
import dev.consort.server.http.Json;
import io.javalin.http.Context;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The first rows of an SQL query's answer. Each is an array, since columns may share a name. */
final class Querying {
  private static final long USUAL_LIMIT = 1000;
  private static final int MOST_CHARACTERS = 16 << 20;

  private final ObjectNode json = Json.object().put("cut", false);
  private final ArrayNode rows = json.putArray("rows");
  private final long limit;
  private long characters;

  private Querying(long limit) {
    this.limit = limit;
  }

  static void answer(Context context, Project project) {
    Optional<String> at = Parameters.at(context);
    Parameters asked = new Parameters(context, "sql", "limit", "format", "spreadsheet");
    Optional<TableAnswer> file = TableAnswer.of(asked);
    Querying first = new Querying(asked.number("limit", JsonLinesAnswer.MOST).orElse(USUAL_LIMIT));
    String sql = asked.required("sql");
    try (Answer answer =
        at.isPresent() ? project.history().query(at.get(), sql) : project.query(sql)) {
      ReadingEndpoints.describe(
          context, new EventId(answer.version(), answer.mark()), answer.caveats());
      ReadingEndpoints.warn(context, answer.stalled());
      if (file.isPresent()) {
        List<String> names = answer.columns().stream().map(Column::name).toList();
        file.get().send(context, names, lines -> answer.rows(lines::accept));
        return;
      }
      answer.rows(first.limit + 1, first::add);
      first.json.set("columns", Relations.json(answer.columns()));
      first.json.put("version", answer.version());
    }
    Json.send(context, first.json);
  }

  private void add(List<@Nullable Object> row) {
    if (rows.size() == limit || characters > MOST_CHARACTERS) {
      json.put("cut", true);
      return;
    }
    ArrayNode values = rows.addArray();
    for (Object value : row) {
      String text = ValueSpelling.json(value);
      characters += text.length();
      values.addRawValue(new RawValue(text));
    }
  }
}
