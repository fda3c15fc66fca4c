package dev.consort.project.printing;

import dev.consort.formats.output.JsonObject;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.Plan;
import dev.consort.project.Publication;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What was done, or would be, as one line of JSON. */
public final class ReportJson {
  private ReportJson() {}

  public static String of(Report report) {
    return new JsonObject()
        .put("version", report.version())
        .put("elapsed_ms", report.elapsedMillis())
        .put("relations", objects(report.relations()))
        .putIf(report.openConflicts() != 0, "open_conflicts", report.openConflicts())
        .toString();
  }

  public static String of(List<RelationReport> relations) {
    return ValueSpelling.json(objects(relations));
  }

  public static String of(Plan plan, List<String> statements) {
    return new JsonObject()
        .put("version", plan.version())
        .put("relations", plan.entries().stream().map(ReportJson::object).toList())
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

  private static JsonObject object(Plan.Entry entry) {
    return object(entry.outcome())
        .put("exact", entry.isExact())
        .put("edit", entry.edit().name().toLowerCase(Locale.ROOT))
        .put("reason", entry.reason())
        .put("edits", entry.explanation().edits())
        .put("rewriting", entry.explanation().rewriting())
        .put("searches", entry.explanation().searches())
        .put("incremental_ms", rounded(entry.estimate().incrementalMillis()))
        .put("recompute_ms", rounded(entry.estimate().recomputeMillis()));
  }

  private static @Nullable Long rounded(double millis) {
    return Double.isFinite(millis) ? Math.round(millis) : null;
  }
}
