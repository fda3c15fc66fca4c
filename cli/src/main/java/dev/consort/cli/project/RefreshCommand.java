package dev.consort.cli.project;

import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code consort refresh}. */
@Command(description = "Reload the sources, under the program as last synced.")
public final class RefreshCommand extends WritingCommand {
  @Option(
      names = "--full",
      description = "Read every file, URL and table whole, even if it seems unchanged.")
  boolean full;

  @Mixin ClockOption clock = new ClockOption();

  @Override
  protected boolean readsSources() {
    return true;
  }

  @Override
  protected Report write(Project project, WriteOptions options) {
    WriteOptions timed = clock.addTo(options, project.settings());
    return full ? project.refreshInFull(timed) : project.refresh(timed);
  }
}
