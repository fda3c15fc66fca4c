package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.FileTree;
import dev.consort.project.sources.ChangeReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code consort apply}. */
@Command(
    description = {
      "Apply inserts and deletes to kept sources, all at once.",
      "Each line is one change: {\"relation\":\"note\",\"weight\":-1,\"row\":{\"gene\":7}}"
    })
public final class ApplyCommand extends WritingCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "A file, - for standard input, or a folder that `export` wrote.")
  List<String> arguments = new ArrayList<>();

  @Override
  protected Report write(Project project, WriteOptions options) throws IOException {
    List<ArgumentFile> files = new ArrayList<>();
    try {
      options.progress().accept("reading changes");
      for (String name : arguments.stream().flatMap(this::expand).toList()) {
        files.add(ArgumentFile.of(name, folder(), terminal()));
      }
      Program program = project.programToChange();
      return project.apply(
          "apply",
          () ->
              files.stream()
                  .mapMulti(
                      (file, changes) -> file.whileUnchanged(() -> read(file, program, changes))),
          options);
    } finally {
      for (ArgumentFile file : files) {
        file.close();
      }
    }
  }

  private Stream<String> expand(String argument) {
    if (argument.equals("-")
        || argument.contains("://")
        || !Files.isDirectory(folder().resolve(argument))) {
      return Stream.of(argument);
    }
    Export.requireFinished(folder(), argument);
    List<String> names =
        FileTree.list(folder().resolve(argument), 1, name -> !name.endsWith(".jsonl"));
    if (names.isEmpty()) {
      throw Problem.of(Problem.Category.INPUT, "there is no .jsonl file in " + argument)
          .exception();
    }
    return names.stream().map(name -> Path.of(argument, name).toString());
  }

  private static void read(ArgumentFile file, Program program, Consumer<Change> changes) {
    try (var lines = new ChangeReader(file.input(), program)) {
      for (var line = lines.next(); line != null; line = lines.next()) {
        changes.accept(new Change(line.relation().name(), line.weight(), line.row(), line.place()));
      }
    }
  }
}
