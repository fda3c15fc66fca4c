package dev.consort.cli.project;

import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.Printable;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.adoption.AdoptionReport;
import dev.consort.project.adoption.AdoptionReport.Adopted;
import dev.consort.project.adoption.AdoptionReport.Verdict;
import dev.consort.project.imports.ImportReport;
import java.util.List;
import java.util.Locale;

/** Prints what an import of a database or of a dbt project did. */
record AdoptionText(Terminal terminal) {
  void print(AdoptionReport report) {
    if (!report.taken().isEmpty()) {
      try (RowWriter table = terminal.rows(OutputFormat.TABLE, List.of("kind", "file", "from"))) {
        for (Adopted each : report.taken()) {
          String outcome = each.outcome().name().toLowerCase(Locale.ROOT);
          table.write(List.of(each.kind(), each.path() + " (" + outcome + ")", each.origin()));
        }
      }
    }
    for (Adopted each : report.taken()) {
      Verdict verdict = each.verdict();
      if (verdict != null) {
        say(each.name() + ": " + verdict.text());
      }
      each.notes().forEach(note -> say(each.name() + ": " + note));
    }
    report.leftOut().forEach(each -> say("left out " + each.origin() + ": " + each.reason()));
    report.remarks().forEach(this::say);
    if (report.taken().stream().map(Adopted::outcome).anyMatch(ImportReport.Outcome::isWritten)) {
      say("run `consort sync` to build the views");
    }
  }

  private void say(String line) {
    terminal.println(Printable.escape(line));
  }
}
