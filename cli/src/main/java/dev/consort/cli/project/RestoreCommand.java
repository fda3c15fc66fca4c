package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Backups;
import dev.consort.project.Project;
import dev.consort.project.RecordedDecision;
import dev.consort.project.WriteOptions;
import dev.consort.project.backup.BackupFile;
import dev.consort.server.routing.RoutingBackup;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code consort restore}. */
@Command(
    description = {
      "Bring a backup into the project's database, of any engine.",
      "It overwrites nothing, so the database must hold no project."
    })
public final class RestoreCommand extends ProjectCommand {
  @Parameters(paramLabel = "FILE", description = "What `backup` wrote.")
  String file = "";

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    if (served().isPresent()) {
      throw Problem.of(Problem.Category.BUSY, "the project is being served")
          .withHelp("stop the server, restore the project, and serve it again")
          .exception();
    }
    progress.now("checking " + file);
    try (BackupFile backup = BackupFile.open(folder().resolve(file))) {
      RoutingBackup routing = new RoutingBackup(folder());
      boolean hasRouting = backup.hasAttached(RoutingBackup.NAME);
      boolean restoresRouting = hasRouting && !routing.hasStore();
      // This comes first, so that a restore which is killed can be run again.
      if (restoresRouting) {
        routing.restoreFrom(backup);
      }
      Backups.Restored restored;
      try {
        restored =
            project.backups().restore(backup, WriteOptions.DEFAULT.reportingTo(progress::now));
      } catch (RuntimeException failure) {
        if (restoresRouting) {
          routing.remove();
        }
        throw failure;
      }
      progress.close();
      if (restored.saved() > 0) {
        report(project, restored, backup.time());
      }
      if (hasRouting) {
        terminal()
            .println(
                restoresRouting
                    ? "restored the subscriptions"
                    : "note: .consort/"
                        + RoutingBackup.NAME
                        + " is there, so its subscriptions stay as they are");
      }
    }
    return Main.SUCCESS;
  }

  private void report(Project project, Backups.Restored restored, String time) {
    terminal()
        .println(
            "restored version "
                + restored.saved()
                + " of "
                + time
                + ", as version "
                + restored.version());
    if (!restored.written().isEmpty()) {
      terminal().println("wrote " + String.join(", ", restored.written()));
    }
    if (restored.written().stream().anyMatch(path -> !path.equals(RecordedDecision.FILE))
        && project.status().sources().stream().anyMatch(source -> !source.kind().equals("file"))) {
      terminal()
          .println("note: a backup leaves out the passwords and queries of URLs; put any back");
    }
    List<String> waiting = project.waitingFiles();
    if (!waiting.isEmpty()) {
      terminal()
          .println(
              "note: these differ from the backup, and wait for a sync: "
                  + String.join(", ", waiting));
    }
    StatusNotes.warn(project.status().stalled(), terminal());
  }
}
