package dev.consort.cli.project;

import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.Printable;
import dev.consort.project.Project;
import dev.consort.project.Status;
import java.util.ArrayList;
import java.util.List;

/** What other commands say of freshness, on standard error, so that nothing is stale in silence. */
final class StatusNotes {
  private static final int MOST_NAMED = 3;

  private StatusNotes() {}

  /** Warns of the stalled sources and results that a command has met. */
  static void warn(List<Status.Stalled> stalled, Terminal terminal) {
    List<String> lines = new ArrayList<>();
    for (Status.Stalled each : stalled.subList(0, Math.min(MOST_NAMED, stalled.size()))) {
      lines.add(
          "warning: `%s` is stalled at version %s: %s"
              .formatted(each.name(), each.version(), each.reason()));
    }
    if (stalled.size() > MOST_NAMED) {
      lines.add("warning: `consort status` lists " + (stalled.size() - MOST_NAMED) + " more");
    }
    print(lines, terminal);
  }

  /** Says what the last reads of the sources have found. */
  static void remark(Project project, Terminal terminal) {
    print(ofSources(project.status().sources()), terminal);
  }

  static List<String> ofSources(List<Status.Source> sources) {
    List<String> lines = new ArrayList<>();
    for (Status.Source source : sources) {
      if (!source.comparedInFull().isEmpty()) {
        lines.add("note: `" + source.name() + "` was compared in full, " + source.comparedInFull());
      }
      source.notes().forEach(note -> lines.add("note: `" + source.name() + "`: " + note));
    }
    return lines;
  }

  static void print(List<String> lines, Terminal terminal) {
    if (!lines.isEmpty()) {
      terminal.flush();
      lines.forEach(line -> terminal.err().print(Printable.escape(line) + "\n"));
    }
  }
}
