package dev.consort.cli.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.Change;
import dev.consort.project.Facts;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.sources.RowReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code insert} and {@code delete} share: rows as arguments, or a source and a file. */
abstract class RowsCommand extends WritingCommand {
  @Parameters(arity = "1..*", paramLabel = "ARGUMENT", hidden = true)
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--with",
      paramLabel = "OPTION=VALUE",
      description = "How to read FILE, as a source's `with (...)` says; for example decimal=,")
  Map<String, String> with = new LinkedHashMap<>();

  private final int weight;

  RowsCommand(int weight) {
    this.weight = weight;
  }

  abstract Report writeArguments(Project project, WriteOptions options);

  @Override
  protected final Report write(Project project, WriteOptions options) throws IOException {
    if (arguments.get(0).contains("(")) {
      if (!with.isEmpty()) {
        throw misuse("--with applies only to a file");
      }
      return writeArguments(project, options);
    }
    if (arguments.size() != 2) {
      throw misuse("expected a source and one file, or rows such as 'note(7, \"x\")'");
    }
    options
        .progress()
        .accept("reading " + (arguments.get(1).equals("-") ? "standard input" : "rows"));
    try (var file = ArgumentFile.of(arguments.get(1), folder(), terminal())) {
      return writeFile(project, options, file);
    }
  }

  private Report writeFile(Project project, WriteOptions options, ArgumentFile file) {
    Relation source = Facts.keptSource(project.programToChange(), arguments.get(0));
    List<SourceFeed.Option> reading = new ArrayList<>();
    with.forEach(
        (name, value) ->
            reading.add(
                new SourceFeed.Option(name.toLowerCase(Locale.ROOT), value, Place.NOWHERE)));
    try {
      return project.apply(
          weight > 0 ? "insert" : "delete",
          () ->
              Stream.of(file)
                  .mapMulti(
                      (unused, changes) ->
                          file.whileUnchanged(() -> read(file, source, reading, changes))),
          options);
    } catch (ConsortException refused) {
      throw new ConsortException(
          refused.problems().stream().map(RowsCommand::sayHow).toList(), refused);
    }
  }

  private void read(
      ArgumentFile file,
      Relation source,
      List<SourceFeed.Option> reading,
      Consumer<Change> changes) {
    try (var rows = RowReader.open(file.input(), source, reading)) {
      for (var row = rows.next(); row != null; row = rows.next()) {
        changes.accept(new Change(source.name(), weight, Arrays.asList(row.clone()), rows.place()));
      }
    }
  }

  /** Readers name their options without knowing where the user would write them. */
  static Problem sayHow(Problem problem) {
    return problem.code() == Problem.Code.NEEDS_OPTION
        ? problem.withHelp(problem.help() + " (here: --with OPTION=VALUE)")
        : problem;
  }
}
