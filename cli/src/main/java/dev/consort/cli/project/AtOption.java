package dev.consort.cli.project;

import dev.consort.cli.terminal.Progress;
import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.Printable;
import dev.consort.project.Answer;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --at}, for the commands that read. */
final class AtOption {
  @Option(
      names = "--at",
      paramLabel = "VERSION",
      description =
          "Read an earlier version: its number, a tag or a time. PEER=N reads that publication as its author saw it.")
  @Nullable String at;

  Snapshot snapshot(Project project, Terminal terminal, Progress progress) {
    if (at == null) {
      return project.snapshot();
    }
    Snapshot snapshot = history(project, progress).at(at);
    note(snapshot.caveats(), terminal, progress);
    return snapshot;
  }

  Answer query(String sql, Project project, Terminal terminal, Progress progress) {
    Answer answer = at == null ? project.query(sql) : history(project, progress).query(at, sql);
    note(answer.caveats(), terminal, progress);
    return answer;
  }

  static ProjectHistory history(Project project, Progress progress) {
    return project.history().reading(WriteOptions.DEFAULT.reportingTo(progress::now));
  }

  static void note(List<String> notes, Terminal terminal, Progress progress) {
    for (String note : notes) {
      progress.close();
      terminal.err().print("note: " + Printable.escape(note) + "\n");
    }
  }
}
