package dev.consort.cli.project;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.Change;
import dev.consort.project.folder.Draft;
import dev.consort.project.printing.OutputRows;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * A folder with one file per kept source. The files take their names only when all are complete,
 * and while they do so a mark says that the folder may hold parts of two versions.
 */
final class Export implements AutoCloseable {
  private static final String MIXED = ".consort-export-unfinished";

  private final Path base;
  private final Path directory;
  private final Map<String, Part> parts = new LinkedHashMap<>();

  private static final class Part {
    final Draft draft;
    final Writer file;
    final RowWriter lines;
    long rows;

    Part(Path target) throws IOException {
      draft = new Draft(target);
      file = Files.newBufferedWriter(draft.path());
      lines = OutputFormat.JSON.open(file, OutputRows.LINE_COLUMNS);
    }
  }

  /** Messages name {@code directory}, which starts from {@code base}. */
  Export(Path base, Path directory) {
    this.base = base;
    this.directory = directory;
  }

  /** Refuses a folder whose export was killed between two of its files. */
  static void requireFinished(Path base, String directory) {
    if (Files.exists(base.resolve(directory).resolve(MIXED))) {
      throw Problem.of(
              Problem.Category.INPUT,
              "the export to " + directory + " was cut off, so its files may be of two versions")
          .withHelp("export again, or name the files to apply them as they are")
          .exception();
    }
  }

  void include(Relation source) throws IOException {
    parts.put(source.name(), new Part(replaceable(source.name())));
  }

  void write(Relation source, Change change) {
    Part part = Objects.requireNonNull(parts.get(source.name()));
    part.lines.write(OutputRows.line(source, change));
    part.rows += change.weight();
  }

  /** Gives the number of rows in each file. */
  Map<Path, Long> commit() throws IOException {
    Map<Path, Long> saved = new LinkedHashMap<>();
    for (var entry : parts.entrySet()) {
      Part part = entry.getValue();
      part.lines.close();
      part.file.close();
      part.draft.flush();
      saved.put(target(entry.getKey()), part.rows);
    }
    Path mark = base.resolve(directory).resolve(MIXED);
    if (parts.size() > 1) {
      Files.writeString(mark, "");
    }
    for (Part part : parts.values()) {
      part.draft.commit();
    }
    Files.deleteIfExists(mark);
    return saved;
  }

  @Override
  public void close() throws IOException {
    // On a full disk closing a file fails too, so all are deleted first.
    for (Part part : parts.values()) {
      part.draft.close();
    }
    for (Part part : parts.values()) {
      part.file.close();
    }
  }

  private Path replaceable(String source) throws IOException {
    Path path = base.resolve(target(source));
    if (Files.exists(path) && Files.size(path) > 0) {
      byte[] opening =
          ("{\"relation\":" + ValueSpelling.json(source) + ",\"weight\":").getBytes(UTF_8);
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
