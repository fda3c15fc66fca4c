package dev.consort.cli.project;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.Snapshot;
import dev.consort.project.Tag;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort export}. */
@Command(
    description = {
      "Save the rows of every kept source, for `apply` to read back.",
      "It writes DIR/SOURCE.jsonl, replacing an earlier export but no other file.",
      "With --at it writes a folder to cite: relations of that version, its program, and checksums."
    })
public final class ExportCommand extends ProjectCommand {
  @Parameters(index = "0", paramLabel = "DIR")
  Path directory = Path.of("");

  @Parameters(
      index = "1..*",
      paramLabel = "NAME",
      description = "With --at: the relations to save. Default: all of this project's own.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--at",
      paramLabel = "VERSION",
      description = "The version to cite: a tag, a number, a time or `latest`.")
  @Nullable String at;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "With --at: csv (the default), tsv, json, xlsx or parquet.")
  @Nullable OutputFormat format;

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    if (at != null) {
      return cite(at, project, progress);
    }
    if (!names.isEmpty() || format != null) {
      throw misuse("to choose relations or a format, add --at, as in `--at latest`");
    }
    Map<Path, Long> saved;
    try (Snapshot snapshot = project.snapshot();
        var export = new Export(folder(), directory)) {
      Program program = snapshot.program();
      for (Relation source : program.relations()) {
        if (program.feed(source) instanceof SourceFeed.Kept) {
          export.include(source);
        }
      }
      progress.now("exporting");
      snapshot.export(export::write);
      saved = export.commit();
    }
    progress.close();
    saved.forEach((file, rows) -> terminal().println(file + ": " + Reports.count(rows, "row")));
    if (saved.isEmpty()) {
      terminal().println("nothing to export: the project has no kept source");
    }
    return Main.SUCCESS;
  }

  private int cite(String version, Project project, Progress progress) throws IOException {
    if (format == OutputFormat.TABLE) {
      throw misuse("--format must be csv, tsv, json, xlsx or parquet");
    }
    ProjectHistory history = AtOption.history(project, progress);
    long number = history.version(version);
    List<String> tags =
        history.tags().stream().filter(tag -> tag.version() == number).map(Tag::name).toList();
    List<String> lines = new ArrayList<>();
    try (var export = new CitableExport(folder(), directory);
        Snapshot snapshot = history.at(number)) {
      Stream<Relation> chosen =
          names.isEmpty()
              ? snapshot.program().relations().stream()
                  .filter(each -> Relation.peerOf(each.node()).isEmpty())
              : names.stream().map(snapshot::relation);
      for (Relation relation :
          chosen.distinct().sorted(Comparator.comparing(Relation::node)).toList()) {
        progress.now("exporting " + relation.name());
        String file =
            export.add(snapshot, relation, Objects.requireNonNullElse(format, OutputFormat.CSV));
        lines.add(
            directory.resolve(file) + ": " + Reports.count(snapshot.count(relation.name()), "row"));
      }
      export.commit(snapshot, history.time(String.valueOf(number)), tags);
      AtOption.note(snapshot.caveats(), terminal(), progress);
    }
    progress.close();
    lines.forEach(terminal()::println);
    terminal().println(directory + " holds version " + number + ", with its program and checksums");
    return Main.SUCCESS;
  }
}
