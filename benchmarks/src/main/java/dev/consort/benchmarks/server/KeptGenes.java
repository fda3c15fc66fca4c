package dev.consort.benchmarks.server;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gene example with its sources kept in the database, and random changes to it. */
final class KeptGenes {
  private static final String SOURCE = "annotation";

  private final List<List<@Nullable Object>> annotations = new ArrayList<>();
  private final Random random = new Random(1);

  /** Builds it in an empty folder from a copy of the example. */
  KeptGenes(Path example, Path folder) throws IOException {
    String rules = Files.readString(example.resolve("genes.dl"));
    Files.writeString(folder.resolve("genes.dl"), rules.replaceAll("\\s+(from|at) \"[^\"]*\"", ""));
    try (Project files = Project.open(example);
        Project kept = Project.open(folder)) {
      files.sync();
      kept.sync();
      try (Snapshot loaded = files.snapshot()) {
        annotations.addAll(loaded.rows(SOURCE));
        kept.apply(
            Stream.concat(
                loaded.rows("edge").stream().map(row -> Change.insert("edge", row.toArray())),
                annotations.stream().map(row -> Change.insert(SOURCE, row.toArray()))),
            WriteOptions.of(Strategy.RECOMPUTE));
      }
    }
  }

  /** The median time of one more annotation under {@code --strategy recompute}, warm. */
  double rebuildMillis(Path folder) throws Exception {
    try (Project project = Project.open(folder)) {
      Timing.Work rebuild =
          () ->
              project.apply(
                  Stream.of(Change.insert(SOURCE, newRow().toArray())),
                  WriteOptions.of(Strategy.RECOMPUTE));
      return Timing.mediansInTurn(1, 3, rebuild)[0];
    }
  }

  /** Two lines, by which an annotation takes another's term. */
  synchronized String edit() {
    int index = random.nextInt(annotations.size());
    List<@Nullable Object> old = annotations.get(index);
    List<@Nullable Object> edited = withOtherTerm(old);
    annotations.set(index, edited);
    return line(-1, old) + line(1, edited);
  }

  synchronized List<@Nullable Object> newRow() {
    return withOtherTerm(annotations.get(random.nextInt(annotations.size())));
  }

  static String line(int weight, List<@Nullable Object> row) {
    return "{\"relation\":\"annotation\",\"weight\":%d,\"row\":{\"gene\":%s,\"term\":\"%s\",\"evidence\":\"%s\"}}\n"
        .formatted(weight, row.get(0), row.get(1), row.get(2));
  }

  private List<@Nullable Object> withOtherTerm(List<@Nullable Object> row) {
    List<@Nullable Object> other = new ArrayList<>(row);
    while (other.equals(row)) {
      other.set(1, annotations.get(random.nextInt(annotations.size())).get(1));
    }
    return other;
  }
}
