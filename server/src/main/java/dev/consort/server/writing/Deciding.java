package dev.consort.server.writing;

import dev.consort.formats.output.DocumentsAsText;
import dev.consort.project.Curator;
import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.printing.ReportJson;
import dev.consort.server.http.BodyMembers;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.util.List;

/** What {@code accept}, {@code reject} and {@code forget} print as JSON. */
final class Deciding {
  private static final int ROWS_PREVIEWED = 20;
  private static final int MOST_ROWS_PREVIEWED = 10_000;

  private Deciding() {}

  static String answer(Context context, Project project) {
    BodyMembers arguments =
        BodyMembers.of(
            context, "decisions", "author", "reason", "dry_run", "limit", "replacing", "strategy");
    String reason = arguments.optionalText("reason").orElse("");
    List<Decision> decisions =
        arguments.list("decisions").stream()
            .map(item -> new BodyMembers(item, "verdict", "row", "reason"))
            .map(
                item ->
                    new Decision(
                            item.choice("verdict", Decision.Verdict.values()), item.text("row"))
                        .because(item.optionalText("reason").orElse(reason)))
            .toList();
    if (decisions.isEmpty()) {
      throw Refusal.badRequest("`decisions` must list at least one decision");
    }
    Curator curator =
        arguments.has("replacing")
            ? project.curator().replacingOnly(arguments.texts("replacing"))
            : project.curator();
    if (!arguments.flag("dry_run")) {
      return ReportJson.of(curator.decide(decisions, arguments.options())).toString();
    }
    int limit =
        arguments.has("limit") ? arguments.count("limit", MOST_ROWS_PREVIEWED) : ROWS_PREVIEWED;
    return curator.preview(
        decisions,
        arguments.options(),
        (preview, snapshot) -> {
          try (var unused = new DocumentsAsText(Json.wantsDocumentsAsText(context))) {
            return ReportJson.of(preview, snapshot, limit);
          }
        });
  }
}
