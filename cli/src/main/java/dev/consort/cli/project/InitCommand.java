package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.cli.Main;
import dev.consort.cli.Subcommand;
import dev.consort.formats.Printable;
import dev.consort.project.folder.Draft;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import dev.consort.project.imports.DataLocations;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code consort init}. */
@Command(description = "Start a project, with a small program to edit.")
public final class InitCommand extends Subcommand {
  private static final int FILES_NAMED = 3;
  private static final int DEPTH_SEARCHED = 4;
  private static final String PROGRAM =
      """
      // Consort reads every .dl and .sql file below this folder. Try:
      //   consort sync
      //   consort show route
      // Then add a line to hops.csv, and run `consort sync` and `consort diff`.

      // Without `from`, a source takes its rows from `consort insert`. They then exist only in the
      // database, which is in .consort and not in version control: save them with `consort export`.
      source hop(origin: text, target: text) from "hops.csv".

      relation route(origin: text, target: text).
      route(A, B) :- hop(A, B).
      route(A, C) :- route(A, B), hop(B, C).
      """;

  @Parameters(arity = "0..1", paramLabel = "DIR", description = "Where (default: here).")
  Path directory = Path.of("");

  @Override
  protected int run() throws IOException {
    Path project = Files.createDirectories(folder().resolve(directory));
    var existing = ProgramFolder.read(project, Settings.read(project));
    if (!existing.isEmpty()) {
      throw Problem.of(
              Problem.Category.INPUT,
              "this folder already holds a program: " + existing.get(0).path())
          .withHelp("run `consort sync` to build it, or name a new folder: `consort init DIR`")
          .exception();
    }
    if (Files.exists(project.resolve("main.dl"), LinkOption.NOFOLLOW_LINKS)) {
      throw new FileAlreadyExistsException(directory.resolve("main.dl").toString());
    }
    List<String> data = dataIn(project);
    // The program comes last, so that until all is there `init` can be run again.
    create(project, ".gitignore", ".consort/\n");
    create(project, "hops.csv", "origin,target\na,b\nb,c\n");
    create(project, "main.dl", PROGRAM);
    if (!data.isEmpty()) {
      String more =
          data.size() > FILES_NAMED ? " and " + (data.size() - FILES_NAMED) + " more" : "";
      String named = String.join(", ", data.subList(0, Math.min(data.size(), FILES_NAMED)));
      terminal().println("this folder holds data: " + Printable.escape(named) + more);
      terminal().println("run `consort import .` in it to declare a source for each");
    }
    return Main.SUCCESS;
  }

  private static List<String> dataIn(Path project) {
    return DataLocations.below(project, "", DEPTH_SEARCHED).locations().stream()
        .filter(file -> !file.equals("hops.csv"))
        .toList();
  }

  private void create(Path project, String name, String text) throws IOException {
    if (Files.notExists(project.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
      Draft.replace(project.resolve(name), text);
      terminal().println("created " + directory.resolve(name));
    }
  }
}
