package dev.consort.cli.project;

import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import picocli.CommandLine.Command;

/** {@code consort refresh}. */
@Command(description = "Reload the sources, under the program as last synced.")
public final class RefreshCommand extends WritingCommand {
  @Override
  protected Report write(Project project, WriteOptions options) {
    return project.refresh(options);
  }
}
