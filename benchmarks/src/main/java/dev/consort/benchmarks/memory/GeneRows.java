package dev.consort.benchmarks.memory;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.rules.GeneBuilds;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The gene example's source rows, in the order of its files, and projects that keep them. */
final class GeneRows {
  static final Settings IN_MEMORY = Settings.DEFAULT.with("memory", null);
  static final String EDGE = "edge";
  static final String ANNOTATION = "annotation";

  private final Path plainFiles;
  private final Map<String, List<String>> lines = new HashMap<>();

  /** Unpacks the files into a folder, for programs that cannot. */
  GeneRows(Path plainFiles) throws IOException {
    this.plainFiles = plainFiles;
    Files.copy(GeneBuilds.DATA.resolve("edge.tsv"), plainFiles.resolve("edge.tsv"));
    try (InputStream packed =
        new GZIPInputStream(Files.newInputStream(GeneBuilds.DATA.resolve("annotation.tsv.gz")))) {
      Files.copy(packed, plainFiles.resolve("annotation.tsv"));
    }
    for (String source : List.of(EDGE, ANNOTATION)) {
      List<String> all = Files.readAllLines(plainFiles.resolve(source + ".tsv"));
      lines.put(source, all.subList(1, all.size()));
    }
  }

  /** The row at a position in its file. */
  Object[] parse(String source, int position) {
    String[] cells = lines(source).get(position).split("\t", -1);
    return new Object[] {
      source.equals(EDGE) ? cells[0] : Long.valueOf(cells[0]), cells[1], cells[2]
    };
  }

  Path plainFiles() {
    return plainFiles;
  }

  int size(String source) {
    return lines(source).size();
  }

  private List<String> lines(String source) {
    return Objects.requireNonNull(lines.get(source));
  }

  /**
   * The gene rules over kept sources.
   *
   * @param copies of the data, each further one with terms of its own
   * @param unrelated how many other relations the program has, half of them sources
   */
  Project kept(Path folder, Settings settings, int copies, int unrelated) throws IOException {
    String rules = Files.readString(GeneBuilds.DATA.resolveSibling("genes.dl"));
    Files.writeString(folder.resolve("genes.dl"), rules.replaceAll("\\s+(from|at) \"[^\"]*\"", ""));
    Files.write(
        folder.resolve("others.dl"),
        IntStream.range(0, unrelated / 2)
            .mapToObj(
                "source s%1$d(x: int). relation r%1$d(x: int). r%1$d(X) :- s%1$d(X)."::formatted)
            .toList());
    Project project = Project.open(folder, settings);
    project.sync();
    project.apply(
        IntStream.range(0, copies)
            .boxed()
            .flatMap(copy -> Stream.concat(inserts(EDGE, copy), inserts(ANNOTATION, copy))),
        WriteOptions.of(Strategy.RECOMPUTE));
    return project;
  }

  private Stream<Change> inserts(String source, int copy) {
    String prefix = copy == 0 ? "" : String.valueOf(copy);
    return IntStream.range(0, size(source))
        .mapToObj(position -> parse(source, position))
        .map(
            row ->
                Change.insert(
                    source,
                    source.equals(EDGE) ? prefix + row[0] : row[0],
                    prefix + row[1],
                    row[2]));
  }
}
