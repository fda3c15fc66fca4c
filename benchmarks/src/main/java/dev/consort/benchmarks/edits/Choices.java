package dev.consort.benchmarks.edits;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.WriteOptions;
import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** {@code auto} against the better forced strategy, as ever more of a source's rows are updated. */
final class Choices {
  private static final List<Double> PERCENTS = List.of(0.01, 0.1, 1.0, 5.0, 20.0, 50.0, 100.0);
  private static final int KINDS = 1000;

  private static final String SOURCES =
      """
      source item(id: int, kind: int, value: int).
      source kind(id: int, family: int).
      source above(family: int, parent: int).
      """;

  private record Workload(String name, String file, String text) {}

  private static final List<Workload> WORKLOADS =
      List.of(
          new Workload(
              "join",
              "v.sql",
              "CREATE VIEW v AS SELECT i.id, i.value, k.family FROM item i JOIN kind k ON k.id = i.kind;"),
          new Workload(
              "summary",
              "v.sql",
              "CREATE VIEW v AS SELECT k.family, sum(i.value), max(i.value) FROM item i JOIN kind k ON k.id = i.kind GROUP BY 1;"),
          new Workload(
              "rule",
              "v.dl",
              "relation v(id: int, family: int). v(I, F) :- item(I, K, V), kind(K, F), V > 10."),
          new Workload(
              "recursion",
              "v.dl",
              "relation v(id: int, family: int). v(I, F) :- item(I, K, _), kind(K, F). v(I, P) :- v(I, F), above(F, P)."));

  private final int[] versions;
  private int next;

  private Choices(int rows) {
    this.versions = new int[rows];
  }

  /** The source has a tenth of the rows that other parts use, as it is rewritten many times. */
  static RatioTable measure(Site.Source sites, int rows, int runs) throws Exception {
    RatioTable table = new RatioTable("`auto`, against the better forced strategy");
    for (Workload workload : WORKLOADS) {
      try (Site site = sites.in(Scratch.empty())) {
        Choices choices = new Choices(rows / 10);
        choices.load(site, workload);
        for (double percent : PERCENTS) {
          double[] times =
              Timing.mediansInTurn(
                  percent < 1 ? 2 : 0,
                  percent <= 1 ? 3 * runs : runs,
                  () -> choices.update(site, percent, Strategy.AUTO),
                  () -> choices.update(site, percent, Strategy.INCREMENTAL),
                  () -> choices.update(site, percent, Strategy.RECOMPUTE));
          String work =
              workload.name()
                  + ", "
                  + BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString()
                  + "%";
          table.add(
              work,
              times[0],
              times[1] < times[2] ? "`incremental`" : "`recompute`",
              Math.min(times[1], times[2]));
        }
        site.requireVerified();
      }
    }
    return table;
  }

  private void load(Site site, Workload workload) throws Exception {
    site.write("sources.dl", SOURCES);
    site.sync(Strategy.AUTO);
    Stream<Change> rows =
        Stream.of(
                IntStream.range(0, versions.length).mapToObj(id -> item(id, 1)),
                LongStream.range(0, KINDS).mapToObj(id -> Change.insert("kind", id, id % 100)),
                LongStream.range(1, 100)
                    .mapToObj(family -> Change.insert("above", family, family / 10)))
            .flatMap(part -> part);
    site.project().apply(rows, WriteOptions.DEFAULT);
    site.write(workload.file(), workload.text());
    site.sync(Strategy.AUTO);
  }

  private void update(Site site, double percent, Strategy strategy) {
    Stream<Change> changes =
        IntStream.range(0, (int) Math.max(1, versions.length * percent / 100))
            .boxed()
            .flatMap(
                unused -> {
                  int id = next++ % versions.length;
                  Change old = item(id, -1);
                  versions[id]++;
                  return Stream.of(old, item(id, 1));
                });
    site.project().apply(changes, WriteOptions.of(strategy));
  }

  private Change item(int id, int weight) {
    SplittableRandom random = new SplittableRandom(id * 1000L + versions[id]);
    Object[] row = {(long) id, random.nextLong(KINDS), random.nextLong(1000)};
    return weight > 0 ? Change.insert("item", row) : Change.delete("item", row);
  }
}
