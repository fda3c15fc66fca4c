package dev.consort.benchmarks.peers;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The last peer joins, then pulls each change twice from the same state: once as it chooses, once
 * recomputing. {@code CONSORT_DB=memory} runs it on that engine.
 */
@Command(name = "peers", description = "Joining an exchange, and pulling changes of 1%% and 10%%.")
public final class PeersSuite implements Callable<Integer> {
  @Option(
      names = "--peers",
      split = ",",
      description = "Sizes of network (default: ${DEFAULT-VALUE}).")
  List<Integer> sizes = List.of(2, 5, 10, 20);

  @Option(
      names = "--entries",
      description = "Entries of all peers together (default: ${DEFAULT-VALUE}).")
  long entries = 100_000;

  @Option(
      names = "--kinds",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  List<Kind> kinds = List.of(Kind.values());

  @Option(names = "--open", description = "Time 1%% pulls into projects that stay open, instead.")
  boolean staysOpen;

  private static final int OPEN_ROUNDS = 30;

  enum Kind {
    INTEGERS,
    TEXT,
    INTEGERS_CYCLIC,
    TEXT_CYCLIC
  }

  @Override
  public Integer call() throws Exception {
    if (staysOpen) {
      RatioTable table = new RatioTable("A 1% pull into an open project");
      for (Kind kind : kinds) {
        for (int peers : sizes) {
          try (Scratch scratch = Scratch.empty()) {
            measureOpen(scratch.path(), kind, peers, table);
          }
        }
      }
      table.print();
      return 0;
    }
    System.out.println(
        "| rows | peers | rows derived | join | +1% | -1% | +10% | -10% | database | exchange | +1% published |");
    System.out.println("|" + "---|".repeat(11));
    for (Kind kind : kinds) {
      for (int peers : sizes) {
        try (Scratch scratch = Scratch.empty()) {
          System.out.println(measure(scratch.path(), kind, peers));
        }
      }
    }
    return 0;
  }

  private Consortium consortium(Path root, Kind kind, int peers) throws IOException {
    return new Consortium(
        root, peers, kind.name().startsWith("TEXT"), kind.name().endsWith("CYCLIC"));
  }

  /** The same entries come and go in turn, and the first half of the rounds only warms up. */
  private void measureOpen(Path root, Kind kind, int peers, RatioTable table) throws Exception {
    Consortium consortium = consortium(root, kind, peers);
    long each = entries / peers;
    consortium.publish(0, each, 1);
    double[] chosen = new double[OPEN_ROUNDS];
    double[] rebuilt = new double[OPEN_ROUNDS];
    try (Project auto = consortium.follower("auto");
        Project recompute = consortium.follower("recompute")) {
      for (int round = -OPEN_ROUNDS; round < OPEN_ROUNDS; round++) {
        consortium.publish(each, each + each / 100, round % 2 == 0 ? 1 : -1);
        chosen[Math.max(0, round)] = pullMillis(auto, Strategy.AUTO);
        rebuilt[Math.max(0, round)] = pullMillis(recompute, Strategy.RECOMPUTE);
      }
      if (!auto.verify((relation, change) -> {})) {
        throw new IllegalStateException("`verify` disagrees");
      }
    }
    String work = kind.name().toLowerCase(Locale.ROOT) + ", " + peers + " peers";
    table.add(work, Timing.median(chosen), "`recompute`", Timing.median(rebuilt));
  }

  private static double pullMillis(Project project, Strategy strategy) throws Exception {
    return Timing.millis(() -> project.peers().pull(Set.of(), WriteOptions.of(strategy)));
  }

  private String measure(Path root, Kind kind, int peers) throws Exception {
    Consortium consortium = consortium(root, kind, peers);
    long each = entries / peers;
    consortium.publish(0, each, 1);
    long firstBytes = bytes(root.resolve("exchange"));
    Path reader = consortium.folder(peers - 1);
    Report joined = pull(reader, Strategy.AUTO);
    long derived =
        joined.relations().stream()
            .filter(relation -> !relation.name().endsWith("local"))
            .mapToLong(RelationReport::rows)
            .sum();
    long database = bytes(reader.resolve(".consort"));

    List<String> cells =
        new ArrayList<>(
            List.of(
                kind.name().toLowerCase(Locale.ROOT).replace("_", ", "),
                "" + peers,
                String.format(Locale.ROOT, "%,d", derived),
                String.format(Locale.ROOT, "%,d ms", joined.elapsedMillis())));
    long changeBytes = 0;
    for (int percent : List.of(1, 10)) {
      for (int weight : List.of(1, -1)) {
        consortium.publish(each, each + each * percent / 100, weight);
        changeBytes = changeBytes > 0 ? changeBytes : bytes(root.resolve("exchange")) - firstBytes;
        cells.add(compare(reader));
      }
    }
    Stream.of(database, firstBytes, changeBytes)
        .forEach(size -> cells.add(String.format(Locale.ROOT, "%,.2f MB", size / 1e6)));
    return "| " + String.join(" | ", cells) + " |";
  }

  private static String compare(Path reader) throws IOException {
    Path database = reader.resolve(".consort");
    Path before = reader.resolve(".before");
    try (Stream<Path> files = Files.walk(database)) {
      for (Path file : files.toList()) {
        Files.copy(file, before.resolve(database.relativize(file)));
      }
    }
    Report rebuilt = pull(reader, Strategy.RECOMPUTE);
    MoreFiles.deleteRecursively(database, RecursiveDeleteOption.ALLOW_INSECURE);
    Files.move(before, database);
    Report chosen = pull(reader, Strategy.AUTO);
    if (!sizes(chosen).equals(sizes(rebuilt))) {
      throw new IllegalStateException(chosen + " differs from " + rebuilt);
    }
    return String.format(
        Locale.ROOT,
        "%,d ms, %.1f×",
        chosen.elapsedMillis(),
        (double) rebuilt.elapsedMillis() / (double) chosen.elapsedMillis());
  }

  private static List<Long> sizes(Report report) {
    return report.relations().stream().map(RelationReport::rows).toList();
  }

  private static Report pull(Path folder, Strategy strategy) {
    try (Project project = Project.open(folder)) {
      return project.peers().pull(Set.of(), WriteOptions.of(strategy));
    }
  }

  private static long bytes(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
