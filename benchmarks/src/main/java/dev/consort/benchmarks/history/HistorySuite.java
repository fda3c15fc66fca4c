package dev.consort.benchmarks.history;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.folder.Settings;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The gene rules over kept sources, with history and without. */
@Command(
    name = "history",
    description = "What history costs a write, and reading the past against a rebuild.")
public final class HistorySuite implements Callable<Integer> {
  private static final int SMALL_CHANGES = 10;

  /** Where the project is kept. */
  enum Database {
    MEMORY,
    EMBEDDED,
    POSTGRES
  }

  @Option(
      names = "--database",
      split = ",",
      description = "memory, embedded or postgres (default: all).")
  List<Database> databases = List.of(Database.values());

  @Option(
      names = "--share",
      description = "Of the annotations, keep one in so many (default: ${DEFAULT-VALUE}).")
  int share = 1;

  @Option(names = "--seconds", description = "For each kind of write (default: ${DEFAULT-VALUE}).")
  int seconds = 8;

  @Option(
      names = "--history-size",
      description = "Bytes. A small one makes writes drop old versions too.")
  long historySize = HistoryLimits.DEFAULT.bytes();

  private final Random random = new Random(1);
  private final List<Change> edges = new ArrayList<>();
  private final List<Change> annotations = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    try (Scratch example = Scratch.ofExample("genes");
        Project files = Project.open(example.path(), Settings.DEFAULT.with("memory", null))) {
      files.sync();
      try (Snapshot loaded = files.snapshot()) {
        loaded.rows("edge", row -> edges.add(Change.insert("edge", row.toArray())));
        loaded.rows(
            "annotation", row -> annotations.add(Change.insert("annotation", row.toArray())));
      }
    }
    annotations.removeIf(each -> random.nextInt(share) > 0);
    for (Database database : databases) {
      measure(database);
    }
    return 0;
  }

  private void measure(Database database) throws Exception {
    String url =
        database == Database.POSTGRES
            ? PostgresCluster.shared().url(PostgresCluster.shared().createDatabase())
            : database.name().toLowerCase(Locale.ROOT);
    Settings without = Settings.DEFAULT.with(url, null).withHistory(HistoryLimits.NONE);
    Settings with =
        without
            .with(null, "kept")
            .withHistory(new HistoryLimits(HistoryLimits.DEFAULT.age(), historySize));
    RatioTable table = new RatioTable("History, " + database.name().toLowerCase(Locale.ROOT));
    try (Scratch first = Scratch.empty();
        Scratch second = Scratch.empty();
        Project keeping = genes(first.path(), with);
        Project forgetting = genes(second.path(), without)) {
      for (int rows : List.of(1, annotations.size() / 100)) {
        compareWrites(table, rows, keeping, forgetting);
      }
      compareReading(table, keeping);
    }
    table.print();
  }

  /** Both get the same writes, in turn. The mean has the writes that fold or drop history. */
  private void compareWrites(RatioTable table, int rows, Project keeping, Project forgetting)
      throws Exception {
    List<Project> rivals = List.of(keeping, forgetting);
    List<List<Double>> times = List.of(new ArrayList<>(), new ArrayList<>());
    long start = System.nanoTime();
    for (int round = 0; System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds); round++) {
      List<Change> chosen = sample(annotations, rows);
      boolean isWarm = System.nanoTime() - start > TimeUnit.SECONDS.toNanos(seconds) / 3;
      for (int turn = 0; turn < 2; turn++) {
        int rival = (round + turn) % 2;
        double millis =
            Timing.millis(
                () -> {
                  rivals
                      .get(rival)
                      .apply(chosen.stream().map(HistorySuite::deletion), WriteOptions.DEFAULT);
                  rivals.get(rival).apply(chosen.stream(), WriteOptions.DEFAULT);
                });
        if (isWarm) {
          times.get(rival).add(millis / 2);
        }
      }
    }
    double[][] all =
        times.stream()
            .map(each -> each.stream().mapToDouble(time -> time).toArray())
            .toArray(double[][]::new);
    String work = String.format(Locale.ROOT, "%,d of the annotations, ", rows);
    table.add(work + "median", Timing.median(all[0]), "no history", Timing.median(all[1]));
    table.add(
        work + "mean",
        Arrays.stream(all[0]).average().orElseThrow(),
        "no history",
        Arrays.stream(all[1]).average().orElseThrow());
  }

  private void compareReading(RatioTable table, Project project) throws Exception {
    long earlier = project.version();
    long rows = count(project.snapshot());
    for (Change row : sample(annotations, SMALL_CHANGES - 2)) {
      project.apply(deletion(row));
    }
    for (Change row : sample(edges, 2)) {
      project.apply(deletion(row));
    }
    double reading =
        Timing.mediansInTurn(
            3,
            7,
            () -> {
              if (count(project.history().at(earlier)) != rows) {
                throw new IllegalStateException("the earlier version has other rows");
              }
            })[0];
    Change edge = Change.insert("edge", edges.get(0).row().toArray());
    int[] turn = {0};
    // A change to both sources reaches every relation.
    Timing.Work rebuild =
        () -> {
          boolean adds = turn[0]++ % 2 == 0;
          Stream<Change> both = Stream.of(edge, annotations.get(0));
          project.apply(
              adds ? both : both.map(HistorySuite::deletion), WriteOptions.of(Strategy.RECOMPUTE));
        };
    table.add(
        "deriving the version of ten changes ago",
        reading,
        "recompute",
        Timing.mediansInTurn(1, 3, rebuild)[0]);
  }

  private static long count(Snapshot snapshot) {
    try (snapshot) {
      return snapshot.program().relations().stream()
          .mapToLong(each -> snapshot.count(each.name()))
          .sum();
    }
  }

  private List<Change> sample(List<Change> rows, int size) {
    return random.ints(0, rows.size()).distinct().limit(size).mapToObj(rows::get).toList();
  }

  private static Change deletion(Change row) {
    return new Change(row.relation(), -1, row.row(), row.place());
  }

  private Project genes(Path folder, Settings settings) throws IOException {
    String rules = Files.readString(Checkout.ROOT.resolve("examples/genes/genes.dl"));
    Files.writeString(folder.resolve("genes.dl"), rules.replaceAll("\\s+(from|at) \"[^\"]*\"", ""));
    Project project = Project.open(folder, settings);
    project.sync();
    project.apply(
        Stream.concat(edges.stream(), annotations.stream()), WriteOptions.of(Strategy.RECOMPUTE));
    return project;
  }
}
