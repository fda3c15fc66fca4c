package dev.consort.cli.project;

import dev.consort.algebra.plan.Method;
import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import java.util.List;
import java.util.stream.Collectors;

/** Tells what a write did, to people. */
public final class Reports {
  private Reports() {}

  static void print(Report report, Terminal terminal) {
    printChanges(report, terminal);
    if (report.openConflicts() > 0) {
      terminal.println(
          count(report.openConflicts(), "open conflict") + ": see `consort conflicts --open`");
    }
  }

  private static void printChanges(Report report, Terminal terminal) {
    List<RelationReport> touched =
        report.relations().stream().filter(each -> each.strategy() != Method.UNCHANGED).toList();
    String version = "version " + report.version() + (isFirst(report) ? " of a new database" : "");
    if (touched.isEmpty()) {
      terminal.println(version + ": no rows changed");
      return;
    }
    List<String> columns = List.of("name", "strategy", "rows", "inserted", "deleted");
    try (RowWriter table = terminal.rows(OutputFormat.TABLE, columns)) {
      for (RelationReport each : touched) {
        table.write(
            List.of(
                each.name(),
                each.strategy().toString(),
                each.rows(),
                each.inserted(),
                each.deleted()));
      }
    }
    terminal.println(version + ", in " + report.elapsedMillis() + " ms");
  }

  /**
   * Whether the write began a database, so that any rows which an earlier one kept are not in it.
   */
  static boolean isFirst(Report report) {
    return report.version() == 1
        && report.relations().stream().anyMatch(each -> each.strategy() != Method.UNCHANGED);
  }

  /** One line, for a log. */
  public static String summary(Report report) {
    String changes =
        report.relations().stream()
            .filter(each -> each.inserted() + each.deleted() > 0)
            .map(each -> each.name() + " " + change(each))
            .collect(Collectors.joining(", "));
    return "version " + report.version() + ": " + (changes.isEmpty() ? "no rows changed" : changes);
  }

  /** As in {@code +3 -12}. */
  static String change(RelationReport relation) {
    return "+" + relation.inserted() + " -" + relation.deleted();
  }

  /** As in {@code 1 row} and {@code 2 rows}. */
  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
