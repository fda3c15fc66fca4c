package dev.consort.cli.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Subcommand;
import dev.consort.cli.serving.Forwarding;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;

/** A command that opens the project. */
public abstract class ProjectCommand extends Subcommand {
  /** Does the work, and gives the exit code. Close the progress before printing. */
  protected abstract int run(Project project, Progress progress) throws IOException;

  @Override
  protected final int run() throws IOException {
    if (!Files.isDirectory(folder())) {
      throw Problem.of(Problem.Category.INPUT, "there is no folder " + folder()).exception();
    }
    if (served().isPresent()) {
      return runServed(served().get());
    }
    var wrongFolder = new WrongFolder(folder());
    try (var progress = Progress.start(terminal(), "reading the project");
        var project = Project.open(folder(), settings())) {
      return run(project, progress);
    } catch (ConsortException failure) {
      throw wrongFolder.explain(failure);
    }
  }

  private int runServed(Project served) throws IOException {
    Settings settings = settings();
    if (!Files.isSameFile(folder(), served.folder())
        || !settings.namesDatabaseOf(served.settings())) {
      return Forwarding.NOT_SERVED;
    }
    try (var progress = Progress.start(terminal(), "reading the project")) {
      return run(served.withSettings(settings), progress);
    }
  }

  /** Stops a command that was run in the wrong folder from making an empty project of it. */
  protected final void requireProgram() {
    if (!Files.exists(folder().resolve(".consort"))
        && ProgramFolder.read(folder(), settings()).isEmpty()) {
      throw Problem.of(Problem.Category.INPUT, "there is no .dl or .sql file in " + folder())
          .withHelp("start a project with `consort init`, or name one with `-C DIR`")
          .exception();
    }
  }
}
