package dev.consort.cli.project;

import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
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

  @Override
  protected Report write(Project project, WriteOptions options) {
    requireProgram();
    return project.sync(keptRows.addTo(options));
  }
}
