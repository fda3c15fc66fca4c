package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

/** {@code consort uninstall}. */
@Command(
    description = {
      "Remove the triggers, logs, slots and publications that the project put beside tables.",
      "Its own rows stay. A later sync or refresh installs them again."
    })
public final class UninstallCommand extends ProjectCommand {
  @Override
  protected int run(Project project, Progress progress) {
    requireProgram();
    List<String> removed = new ArrayList<>();
    try {
      project.uninstall(removed::add);
    } finally {
      progress.close();
      removed.forEach(what -> terminal().println("removed " + what));
    }
    if (removed.isEmpty()) {
      terminal().println("nothing was installed");
    }
    return Main.SUCCESS;
  }
}
