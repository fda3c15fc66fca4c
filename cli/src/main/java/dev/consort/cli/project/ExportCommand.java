package dev.consort.cli.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Feed;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.formats.output.Values;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.printing.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code consort export}. */
@Command(
    description = {
      "Save the rows of every kept source, for `apply` to read back.",
      "It writes DIR/SOURCE.jsonl, replacing an earlier export but no other file."
    })
public final class ExportCommand extends ProjectCommand {
  @Parameters(paramLabel = "DIR")
  Path directory = Path.of("");

  /** One source's file, which takes its real name only when all are complete. */
  private static final class Draft {
    final Path path;
    final Writer file;
    final RowWriter lines;
    long rows;

    Draft(Path target) throws IOException {
      path =
          target.resolveSibling("." + target.getFileName() + "." + ProcessHandle.current().pid());
      file = Files.newBufferedWriter(path);
      lines = OutputFormat.JSON.open(file, Rows.LINE_COLUMNS);
    }
  }

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    Map<String, Draft> drafts = new LinkedHashMap<>();
    try (Snapshot snapshot = project.snapshot()) {
      Program program = snapshot.program();
      for (Relation source : program.relations()) {
        if (program.feed(source) instanceof Feed.Kept) {
          Files.createDirectories(folder().resolve(directory));
          drafts.put(source.name(), new Draft(replaceable(source.name())));
        }
      }
      progress.now("exporting");
      snapshot.export(
          (source, change) -> {
            Draft draft = Objects.requireNonNull(drafts.get(source.name()));
            draft.lines.write(Rows.line(source, change));
            draft.rows += change.weight();
          });
      progress.close();
      publish(drafts);
    } finally {
      for (Draft draft : drafts.values()) {
        Files.deleteIfExists(draft.path);
        draft.file.close();
      }
    }
    return Main.SUCCESS;
  }

  private void publish(Map<String, Draft> drafts) throws IOException {
    for (Draft draft : drafts.values()) {
      draft.lines.close();
      draft.file.close();
    }
    for (var draft : drafts.entrySet()) {
      Path target = target(draft.getKey());
      Files.move(draft.getValue().path, folder().resolve(target), StandardCopyOption.ATOMIC_MOVE);
      terminal().println(target + ": " + Reports.count(draft.getValue().rows, "row"));
    }
    if (drafts.isEmpty()) {
      terminal().println("nothing to export: the project has no kept source");
    }
  }

  private Path replaceable(String source) throws IOException {
    Path path = folder().resolve(target(source));
    if (Files.exists(path) && Files.size(path) > 0) {
      byte[] opening = ("{\"relation\":" + Values.json(source) + ",\"weight\":").getBytes(UTF_8);
      try (InputStream in = Files.newInputStream(path)) {
        if (!Arrays.equals(in.readNBytes(opening.length), opening)) {
          throw Problem.of(
                  Problem.Category.DATA_LOSS,
                  target(source) + " exists, and is not an earlier export")
              .withHelp("export to another folder")
              .exception();
        }
      }
    }
    return path;
  }

  private Path target(String source) {
    return directory.resolve(source + ".jsonl");
  }
}
