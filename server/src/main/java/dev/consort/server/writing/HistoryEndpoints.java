package dev.consort.server.writing;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.Tag;
import dev.consort.project.UndoReport;
import dev.consort.project.printing.HistoryJson;
import dev.consort.server.http.Access;
import dev.consort.server.http.BodyMembers;
import dev.consort.server.http.Endpoints;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import dev.consort.server.http.Routes;
import io.javalin.http.Context;
import java.util.function.Supplier;

/** Tags and undo. */
public final class HistoryEndpoints implements Endpoints {
  private final Supplier<Project> project;

  /** The supplier gives the project under its settings as they now are. */
  public HistoryEndpoints(Supplier<Project> project) {
    this.project = project;
  }

  @Override
  public void register(Routes routes) {
    routes.describe("history");
    routes.get("/api/tags", Access.READ, this::list);
    routes.put("/api/tags/{name}", Access.WRITE, this::tag);
    routes.delete("/api/tags/{name}", Access.WRITE, this::untag);
    routes.post("/api/undo", Access.WRITE, this::undo);
  }

  private void list(Context context) {
    Json.send(
        context,
        new JsonObject()
            .put("tags", history().tags().stream().map(HistoryJson::of).toList())
            .toString());
  }

  private void tag(Context context) {
    BodyMembers arguments = BodyMembers.of(context, "at", "author");
    Tag tag =
        history().tag(context.pathParam("name"), arguments.version("at"), arguments.options());
    Json.send(context, HistoryJson.of(tag).toString());
  }

  private void untag(Context context) {
    try {
      Json.send(context, HistoryJson.of(history().untag(context.pathParam("name"))).toString());
    } catch (ConsortException refused) {
      Problem cause = refused.problems().get(0);
      throw cause.category() == Problem.Category.NAME ? new Refusal(404, cause) : refused;
    }
  }

  private void undo(Context context) {
    BodyMembers arguments = BodyMembers.of(context, "version", "author", "dry_run", "strategy");
    String version = arguments.version("version");
    UndoReport undo =
        arguments.flag("dry_run")
            ? history().previewUndo(version, arguments.options())
            : history().undo(version, arguments.options());
    Json.send(context, HistoryJson.of(undo).toString());
  }

  private ProjectHistory history() {
    return project.get().history();
  }
}
