package dev.consort.benchmarks.pool;

import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.project.Answer;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import dev.consort.project.pool.Stage;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same queries and changes, from the same rows, with an empty pool and with none. */
@Command(name = "pool", description = "100 queries on four themes, with changes between them.")
public final class PoolSuite implements Callable<Integer> {
  private static final int QUERIES = 100;
  private static final int QUERIES_PER_CHANGE = 5;
  private static final int INSERTED = 100;
  private static final int DELETED = 20;
  private static final int WARM_UP_ROWS = 30_000;

  @Option(names = "--embedded-rows", description = "Sales; 0 skips (default: ${DEFAULT-VALUE}).")
  long embeddedRows = 20_000_000;

  @Option(names = "--postgres-rows", description = "Sales; 0 skips (default: ${DEFAULT-VALUE}).")
  long postgresRows = 2_000_000;

  @Option(names = "--stages", description = "Print each query's time and stages.")
  boolean printsStages;

  private record Run(double queries, double writes, List<Object> answers) {}

  @Override
  public Integer call() throws Exception {
    RatioTable table = new RatioTable("The pool");
    if (embeddedRows > 0) {
      compare(table, "embedded", Settings.DEFAULT, embeddedRows);
    }
    if (postgresRows > 0) {
      try (var cluster = PostgresCluster.start(List.of("shared_buffers=1GB", "max_wal_size=4GB"))) {
        compare(
            table,
            "PostgreSQL",
            Settings.DEFAULT.with(cluster.url("postgres"), null),
            postgresRows);
      }
    }
    table.print();
    return 0;
  }

  private void compare(RatioTable table, String engine, Settings settings, long rows)
      throws IOException {
    try (Scratch small = Scratch.empty();
        Scratch large = Scratch.empty()) {
      Settings apart = settings.with(null, "warm_up");
      run(small.path(), apart, load(small.path(), apart, WARM_UP_ROWS));

      Dashboard dashboard = load(large.path(), settings, rows);
      Run plain = run(large.path(), settings.withCacheSize(0), dashboard);
      Run pooled = run(large.path(), settings, dashboard);
      if (!plain.answers().equals(pooled.answers())) {
        throw new IllegalStateException("the pool changed an answer");
      }
      table
          .add(
              engine + ": queries and changes",
              pooled.queries() + pooled.writes(),
              "no pool",
              plain.queries() + plain.writes())
          .add(engine + ": the queries", pooled.queries(), "no pool", plain.queries())
          .add(engine + ": the changes", pooled.writes(), "no pool", plain.writes());
    }
  }

  private static Dashboard load(Path folder, Settings settings, long rows) throws IOException {
    Dashboard dashboard = new Dashboard(rows);
    Files.writeString(folder.resolve("sources.dl"), Dashboard.SOURCES);
    try (Project project = Project.open(folder, settings)) {
      project.sync();
      project.apply(
          Stream.concat(dashboard.dimensions(), dashboard.sales(0, rows, 1)), WriteOptions.DEFAULT);
    }
    return dashboard;
  }

  /** Leaves the rows as it found them. */
  private Run run(Path folder, Settings settings, Dashboard dashboard) {
    SplittableRandom random = new SplittableRandom(1);
    List<Object> answers = new ArrayList<>();
    long reading = 0;
    long writing = 0;
    try (Project project = Project.open(folder, settings)) {
      int changes = 0;
      for (int query = 0; query < QUERIES; query++) {
        if (query % QUERIES_PER_CHANGE == 0) {
          long start = System.nanoTime();
          change(project, dashboard, changes, ++changes, 1);
          // The first one opens the database.
          writing += query == 0 ? 0 : System.nanoTime() - start;
        }
        long start = System.nanoTime();
        List<Stage> stages;
        try (Answer answer = project.query(Dashboard.query(random))) {
          answers.add(answer.rows());
          stages = answer.stages();
        }
        long nanos = System.nanoTime() - start;
        reading += nanos;
        if (printsStages) {
          System.out.println(
              nanos / 1_000_000
                  + " ms "
                  + stages.stream().map(it -> it.way() + " " + it.rows() + it.reads()).toList());
        }
      }
      change(project, dashboard, 0, changes, -1);
    }
    return new Run(reading / 1e6, writing / 1e6, answers);
  }

  /** Some rounds, or their undoing, in each of which new sales come and the oldest go. */
  private static void change(Project project, Dashboard dashboard, long first, long end, int sign) {
    long next = dashboard.rows();
    project.apply(
        Stream.concat(
            dashboard.sales(next + first * INSERTED, next + end * INSERTED, sign),
            dashboard.sales(first * DELETED, end * DELETED, -sign)),
        WriteOptions.DEFAULT);
  }
}
