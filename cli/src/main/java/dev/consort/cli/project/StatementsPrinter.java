package dev.consort.cli.project;

import dev.consort.cli.terminal.Colour;
import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.Printable;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.DefinitionEdit;
import dev.consort.project.Revision;
import dev.consort.project.RevisionText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Prints the statements in which two versions differ, as they were written, and the publications.
 */
final class StatementsPrinter {
  private record Line(String name, String kind, boolean isAdded, String text) {}

  private final List<Line> lines = new ArrayList<>();

  /** Those about one relation, or all. */
  StatementsPrinter(Revision revision, @Nullable String only) {
    for (DefinitionEdit edit : revision.definitions()) {
      edit.removed().forEach(text -> lines.add(new Line(edit.name(), "definition", false, text)));
      edit.added().forEach(text -> lines.add(new Line(edit.name(), "definition", true, text)));
    }
    revision.decisions().stream()
        .sorted(Comparator.comparing(Revision.Decided::relation))
        .forEach(
            each -> lines.add(new Line(each.relation(), "decision", each.isAdded(), each.text())));
    for (Revision.Taken taken : revision.publications()) {
      if (taken.before() > 0) {
        lines.add(
            new Line(taken.peer(), "publication", false, taken.peer() + " " + taken.before()));
      }
      if (taken.after() > 0) {
        lines.add(new Line(taken.peer(), "publication", true, taken.peer() + " " + taken.after()));
      }
    }
    lines.removeIf(line -> only != null && !line.name().equalsIgnoreCase(only));
  }

  boolean isEmpty() {
    return lines.isEmpty();
  }

  void print(Terminal terminal, OutputFormat format) {
    if (format != OutputFormat.TABLE) {
      try (RowWriter out = terminal.rows(format, List.of("name", "kind", "change", "text"))) {
        lines.forEach(
            line ->
                out.write(
                    List.of(
                        line.name(),
                        line.kind(),
                        line.isAdded() ? "added" : "removed",
                        line.text())));
      }
      return;
    }
    String last = "";
    for (Line line : lines) {
      String heading =
          line.name().isEmpty()
              ? RevisionText.GENERAL
              : line.kind() + (line.kind().equals("decision") ? "s on " : " of ") + line.name();
      if (!heading.equals(last)) {
        terminal.printlnPainted(
            (last.isEmpty() ? "" : "\n")
                + Colour.BOLD.paint(Printable.escape(heading), terminal.colours().out()));
        last = heading;
      }
      line.text().lines().forEach(text -> terminal.println((line.isAdded() ? "+ " : "- ") + text));
    }
  }
}
