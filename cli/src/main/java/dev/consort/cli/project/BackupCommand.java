package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.TemporaryFiles;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.server.routing.RoutingBackup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code consort backup}. */
@Command(
    description = {
      "Save all that cannot be rebuilt, as one version in one file.",
      "A server may go on meanwhile. It replaces an earlier backup, but no other file."
    })
public final class BackupCommand extends ProjectCommand {
  @Parameters(paramLabel = "FILE", description = "The zip to write.")
  String file = "";

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    if (file.isBlank() || file.equals("-")) {
      throw misuse("FILE must name a file");
    }
    RoutingBackup routing = new RoutingBackup(folder());
    boolean hasRouting = routing.hasStore();
    Path copy = TemporaryFiles.create();
    try {
      if (hasRouting) {
        progress.now("saving the subscriptions");
        routing.copyTo(copy);
      }
      long version =
          project
              .backups()
              .save(
                  folder().resolve(file),
                  hasRouting ? Map.of(RoutingBackup.NAME, copy) : Map.of(),
                  WriteOptions.DEFAULT.reportingTo(progress::now));
      progress.close();
      String saved =
          version == 0
              ? "the subscriptions"
              : "version " + version + (hasRouting ? " and the subscriptions" : "");
      terminal().println("saved " + saved + " to " + file);
    } finally {
      TemporaryFiles.delete(copy);
    }
    return Main.SUCCESS;
  }
}
