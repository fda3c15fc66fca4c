package dev.consort.server.reading;

import dev.consort.algebra.errors.Problem;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.VersionComparison;
import dev.consort.project.printing.HistoryJson;
import dev.consort.server.http.EventId;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.util.List;

/** What differs between two versions, and when a row came and went. */
record Comparing(Project project) {
  private static final long USUAL_EVENTS = 50;

  void summary(Context context) {
    try (VersionComparison comparison = compare(context, new Parameters(context, "from", "to"))) {
      Json.send(context, HistoryJson.of(comparison).toString());
    }
  }

  void rows(Context context) {
    Parameters asked = new Parameters(context, "from", "to", "limit", "format", "spreadsheet");
    try (VersionComparison comparison = compare(context, asked)) {
      String name = context.pathParam("name");
      if (!comparison.has(name)) {
        throw new Refusal(404, Problem.unknownRelation(name));
      }
      DiffAnswer.send(context, asked, (limit, changes) -> comparison.diff(name, limit, changes));
    }
  }

  void events(Context context) {
    Parameters asked = new Parameters(context, "fact", "limit");
    int limit = asked.number("limit", JsonLinesAnswer.MOST).orElse(USUAL_EVENTS).intValue();
    List<JsonObject> events =
        project.history().of(asked.required("fact"), limit).stream().map(HistoryJson::of).toList();
    Json.send(
        context,
        new JsonObject()
            .put("events", events)
            .put("oldest", project.history().extent().oldest())
            .toString());
  }

  private VersionComparison compare(Context context, Parameters asked) {
    long to = project.history().version(asked.text("to").orElse(ProjectHistory.LATEST));
    VersionComparison comparison =
        project
            .history()
            .between(asked.text("from").orElse(String.valueOf(to - 1)), String.valueOf(to));
    ReadingEndpoints.describe(
        context, new EventId(to, comparison.to().mark()), comparison.caveats());
    return comparison;
  }
}
