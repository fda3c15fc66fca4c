package dev.consort.project.printing;

import dev.consort.formats.output.Values;
import dev.consort.project.Plan;
import dev.consort.project.Publication;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What was done, or would be, as one line of JSON. */
public final class ReportJson {
  private ReportJson() {}

  public static String of(Report report) {
    return ("{\"version\":" + report.version())
        + (",\"elapsed_ms\":" + report.elapsedMillis())
        + (",\"relations\":" + of(report.relations()))
        + (report.openConflicts() == 0 ? "" : ",\"open_conflicts\":" + report.openConflicts())
        + "}";
  }

  public static String of(List<RelationReport> relations) {
    return array(relations, relation -> "{" + members(relation) + "}");
  }

  public static String of(Plan plan, List<String> statements) {
    return ("{\"version\":" + plan.version())
        + (",\"relations\":" + array(plan.entries(), ReportJson::entry))
        + (statements.isEmpty() ? "" : ",\"sql\":" + array(statements, Values::json))
        + "}";
  }

  public static String of(Publication publication) {
    return ("{\"publication\":" + publication.number())
        + (",\"new\":" + publication.isNew())
        + (",\"program\":" + array(publication.program(), Values::json))
        + (",\"relations\":" + of(publication.sources()) + "}");
  }

  private static String members(RelationReport relation) {
    return ("\"name\":" + Values.json(relation.name()))
        + (",\"strategy\":\"" + relation.strategy() + "\"")
        + (",\"rows\":" + relation.rows())
        + (",\"inserted\":" + relation.inserted())
        + (",\"deleted\":" + relation.deleted());
  }

  private static String entry(Plan.Entry entry) {
    return ("{" + members(entry.outcome()))
        + (",\"exact\":" + entry.isExact())
        + (",\"edit\":\"" + entry.edit().name().toLowerCase(Locale.ROOT) + "\"")
        + (",\"reason\":" + Values.json(entry.reason()))
        + (",\"edits\":" + array(entry.explanation().edits(), Values::json))
        + (",\"rewriting\":" + array(entry.explanation().rewriting(), Values::json))
        + (",\"searches\":" + array(entry.explanation().searches(), Values::json))
        + (",\"incremental_ms\":" + rounded(entry.estimate().incrementalMillis()))
        + (",\"recompute_ms\":" + rounded(entry.estimate().recomputeMillis()) + "}");
  }

  private static String rounded(double millis) {
    return Double.isFinite(millis) ? Long.toString(Math.round(millis)) : "null";
  }

  private static <T> String array(List<T> items, Function<T, String> json) {
    return items.stream().map(json).collect(Collectors.joining(",", "[", "]"));
  }
}
