package dev.consort.project.printing;

import dev.consort.formats.output.JsonObject;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.DecisionReport;
import dev.consort.project.DefinitionEdit;
import dev.consort.project.Plan;
import dev.consort.project.Publication;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.provenance.printing.DecisionJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What was done, or would be, as one line of JSON. */
public final class ReportJson {
  private ReportJson() {}

  public static String of(Report report) {
    return object(report).toString();
  }

  /** A preview adds the rows that would change to this. */
  public static JsonObject of(DecisionReport decided) {
    return object(decided.report())
        .putIf(!decided.withdrawn().isEmpty(), "withdrawn", DecisionJson.all(decided.withdrawn()))
        .putIf(!decided.stale().isEmpty(), "stale", DecisionJson.all(decided.stale()));
  }

  /** With up to so many of each relation's changed rows, as {@code diff} gives them. */
  public static String of(DecisionReport preview, Snapshot snapshot, long limit) {
    List<JsonObject> changes = new ArrayList<>();
    for (RelationReport changed : preview.report().touched()) {
      snapshot.diff(
          changed.name(),
          limit,
          (relation, change) -> {
            List<Object> line = OutputRows.line(relation, change);
            changes.add(
                new JsonObject()
                    .put("relation", line.get(0))
                    .put("weight", line.get(1))
                    .put("row", line.get(2)));
          });
    }
    return of(preview).put("changes", changes).toString();
  }

  public static String of(List<RelationReport> relations) {
    return ValueSpelling.json(objects(relations));
  }

  public static String of(Plan plan, List<String> statements) {
    return new JsonObject()
        .put("version", plan.version())
        .put(
            "relations",
            plan.entries().stream()
                .map(entry -> object(entry, plan.textOf(entry.outcome().name())))
                .toList())
        .put("edits", plan.textOf("").map(DefinitionEdit::signed).orElse(List.of()))
        .putIf(!statements.isEmpty(), "sql", statements)
        .toString();
  }

  public static String of(Publication publication) {
    return new JsonObject()
        .put("publication", publication.number())
        .put("new", publication.isNew())
        .put("program", publication.program())
        .put("relations", objects(publication.sources()))
        .toString();
  }

  static JsonObject object(Report report) {
    return new JsonObject()
        .put("version", report.version())
        .put("elapsed_ms", report.elapsedMillis())
        .put("relations", objects(report.relations()))
        .putIf(report.openConflicts() != 0, "open_conflicts", report.openConflicts());
  }

  private static List<JsonObject> objects(List<RelationReport> relations) {
    return relations.stream().map(ReportJson::object).toList();
  }

  private static JsonObject object(RelationReport relation) {
    return new JsonObject()
        .put("name", relation.name())
        .put("strategy", relation.strategy())
        .put("rows", relation.rows())
        .put("inserted", relation.inserted())
        .put("deleted", relation.deleted());
  }

  private static JsonObject object(Plan.Entry entry, Optional<DefinitionEdit> text) {
    return object(entry.outcome())
        .put("exact", entry.isExact())
        .put("edit", entry.edit().name().toLowerCase(Locale.ROOT))
        .put("reason", entry.reason())
        .put("edits", text.map(DefinitionEdit::signed).orElse(List.of()))
        .put("before", String.join("\n", text.map(DefinitionEdit::removed).orElse(List.of())))
        .put("after", String.join("\n", text.map(DefinitionEdit::added).orElse(List.of())))
        .put("rewriting", entry.explanation().rewriting())
        .put("searches", entry.explanation().searches())
        .put("incremental_ms", rounded(entry.estimate().incrementalMillis()))
        .put("recompute_ms", rounded(entry.estimate().recomputeMillis()));
  }

  private static @Nullable Long rounded(double millis) {
    return Double.isFinite(millis) ? Math.round(millis) : null;
  }
}
