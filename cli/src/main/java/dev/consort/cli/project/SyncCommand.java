package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code consort sync}. */
@Command(
    description = {
      "Bring the database in line with the folder.",
      "Changed data, rules and views are committed together, as one version."
    })
public final class SyncCommand extends WritingCommand {
  @Mixin KeptRowsOptions keptRows = new KeptRowsOptions();

  @Mixin ClockOption clock = new ClockOption();

  private List<String> unpulled = List.of();
  private List<Problem> changed = List.of();

  @Override
  protected boolean readsSources() {
    return true;
  }

  @Override
  protected Report write(Project project, WriteOptions options) {
    requireProgram();
    changed = project.changedMeanings();
    Report report = project.sync(clock.addTo(keptRows.addTo(options), project.settings()));
    unpulled = project.peers().unpulled();
    return report;
  }

  @Override
  protected void remark(Report report) {
    for (Problem change : changed) {
      terminal().flush();
      terminal()
          .err()
          .print("note: " + change.place() + ": " + change.message() + "; " + change.help() + "\n");
    }
    if (!unpulled.isEmpty()) {
      terminal().flush();
      terminal()
          .err()
          .print(
              "note: nothing has been pulled from "
                  + String.join(" or ", unpulled)
                  + "; `consort pull` fetches it\n");
    }
  }
}
