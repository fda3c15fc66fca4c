package dev.consort.benchmarks.rules;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** One line in a hundred of the gene example's annotation file takes another line's term. */
final class AnnotationChanges {
  private static final String FILE = "annotation.tsv.gz";

  private final Path folder;
  private final List<String> lines;
  private final Random random = new Random(1);

  private AnnotationChanges(Path folder) throws IOException {
    this.folder = folder;
    try (BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(
                new GZIPInputStream(Files.newInputStream(GeneBuilds.DATA.resolve(FILE))),
                StandardCharsets.UTF_8))) {
      this.lines = new ArrayList<>(reader.lines().toList());
    }
  }

  static RatioTable measure(int runs) throws Exception {
    try (Scratch scratch = Scratch.ofExample("genes")) {
      AnnotationChanges changes = new AnnotationChanges(scratch.path());
      RatioTable table = new RatioTable("1% of the annotations changed");
      try (Project project = Project.open(scratch.path())) {
        project.sync();
        changes.compare(
            table, "sync, warm", runs, strategy -> project.sync(WriteOptions.of(strategy)));
      }
      changes.compare(
          table,
          "sync, fresh process",
          runs,
          strategy ->
              Checkout.consort(
                  scratch.path(), "sync", "--strategy", strategy.name().toLowerCase(Locale.ROOT)));
      return table;
    }
  }

  private interface Sync {
    void run(Strategy strategy) throws Exception;
  }

  private void compare(RatioTable table, String work, int runs, Sync sync) throws Exception {
    Timing.medianMillis(2, this::edit, () -> sync.run(Strategy.AUTO));
    double maintaining = Timing.medianMillis(runs, this::edit, () -> sync.run(Strategy.AUTO));
    table.add(
        work,
        maintaining,
        "recompute",
        Timing.medianMillis(runs, this::edit, () -> sync.run(Strategy.RECOMPUTE)));
  }

  private void edit() throws IOException {
    for (int edited = 0; edited < lines.size() / 100; edited++) {
      int line = random.nextInt(1, lines.size());
      String[] cells = lines.get(line).split("\t", -1);
      cells[1] = lines.get(random.nextInt(1, lines.size())).split("\t", -1)[1];
      lines.set(line, String.join("\t", cells));
    }
    try (OutputStream file =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("data").resolve(FILE)))) {
      file.write((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
    }
  }
}
