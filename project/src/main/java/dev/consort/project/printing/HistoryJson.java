package dev.consort.project.printing;

import dev.consort.formats.output.JsonObject;
import dev.consort.project.Revision;
import dev.consort.project.RowEvent;
import dev.consort.project.Tag;
import dev.consort.project.UndoReport;
import dev.consort.project.Version;
import dev.consort.project.VersionComparison;
import java.util.List;
import java.util.Locale;

/** What the log, a comparison and an undo say, as JSON. */
public final class HistoryJson {
  private HistoryJson() {}

  public static List<JsonObject> decisions(Revision revision) {
    return revision.decisions().stream()
        .map(
            each ->
                new JsonObject()
                    .put("change", each.isAdded() ? "added" : "removed")
                    .put("text", each.text()))
        .toList();
  }

  public static List<JsonObject> publications(Revision revision) {
    return revision.publications().stream()
        .map(
            each ->
                new JsonObject()
                    .put("peer", each.peer())
                    .put("before", each.before())
                    .put("after", each.after()))
        .toList();
  }

  /** With the statements, unless they come from the log. */
  public static List<JsonObject> definitions(Revision revision) {
    return revision.definitions().stream()
        .map(
            each -> {
              boolean hasText = !each.signed().isEmpty();
              return new JsonObject()
                  .put("name", each.name())
                  .put("change", each.edit().name().toLowerCase(Locale.ROOT))
                  .putIf(hasText, "before", String.join("\n", each.removed()))
                  .putIf(hasText, "after", String.join("\n", each.added()));
            })
        .toList();
  }

  public static JsonObject of(VersionComparison comparison) {
    Revision revision = comparison.revision();
    List<JsonObject> relations =
        comparison.relations().stream()
            .map(
                each ->
                    new JsonObject()
                        .put("name", each.name())
                        .put("rows", each.rows())
                        .put("inserted", each.inserted())
                        .put("deleted", each.deleted()))
            .toList();
    return new JsonObject()
        .put("from", comparison.from().version())
        .put("to", comparison.to().version())
        .put("relations", relations)
        .put("definitions", definitions(revision))
        .put("decisions", decisions(revision))
        .put("publications", publications(revision))
        .put("caveats", comparison.caveats());
  }

  public static JsonObject of(Tag tag) {
    return new JsonObject()
        .put("name", tag.name())
        .put("version", tag.version())
        .put("author", tag.author())
        .put("time", tag.time());
  }

  public static JsonObject of(RowEvent event) {
    Version version = event.version();
    return new JsonObject()
        .put("version", version.number())
        .put("time", version.time())
        .put("author", version.author())
        .put("command", version.command())
        .put("fact", event.fact())
        .put("weight", event.weight())
        .put("causes", event.causes())
        .put("certain", event.isCertain());
  }

  public static JsonObject of(UndoReport undo) {
    return ReportJson.object(undo.report())
        .put("undone", undo.undone())
        .put("held", undo.held())
        .put("restore", undo.restore());
  }
}
