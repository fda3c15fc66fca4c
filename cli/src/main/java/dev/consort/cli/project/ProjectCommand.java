package dev.consort.cli.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Subcommand;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import dev.consort.project.folder.ProgramFolder;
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
    var wrongFolder = new WrongFolder(folder());
    try (var progress = Progress.start(terminal(), "reading the project");
        var project = Project.open(folder(), settings())) {
      return run(project, progress);
    } catch (ConsortException failure) {
      throw wrongFolder.explain(failure);
    }
  }

  /** Stops a command that was run in the wrong folder from making an empty project of it. */
  final void requireProgram() {
    if (!Files.exists(folder().resolve(".consort"))
        && ProgramFolder.read(folder(), settings()).isEmpty()) {
      throw Problem.of(Problem.Category.INPUT, "there is no .dl or .sql file in " + folder())
          .withHelp("start a project with `consort init`, or name one with `-C DIR`")
          .exception();
    }
  }
}
