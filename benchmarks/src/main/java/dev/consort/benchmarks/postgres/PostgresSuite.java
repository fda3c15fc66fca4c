package dev.consort.benchmarks.postgres;

import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.testing.PostgresCluster;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** All rivals share one durable server, get the same changes in turn, and must end up equal. */
@Command(name = "postgres", description = "Views inside PostgreSQL, beside REFRESH and pg_ivm.")
public final class PostgresSuite implements Callable<Integer> {
  static final List<String> SETTINGS =
      List.of("shared_buffers=2GB", "work_mem=64MB", "max_wal_size=16GB", "checkpoint_timeout=1h");
  private static final String CANCELLED = "57014";

  /** Any step that is coprime to the number of sales visits each of them once. */
  static final long STRIDE = 1_000_003;

  @Option(names = "--rows", description = "Sales (default: ${DEFAULT-VALUE}).")
  long rows = 2_000_000;

  @Option(names = "--view", description = "${COMPLETION-CANDIDATES} (default: both).")
  List<Sales.View> views = new ArrayList<>();

  @Option(names = "--patience", description = "Seconds for one change by pg_ivm (default: 20).")
  int patience = 20;

  @Option(names = "--warm-only", description = "Leave out the fresh processes.")
  boolean warmOnly;

  private long inserted;
  private long deleted;

  @Override
  public Integer call() throws Exception {
    try (var cluster = PostgresCluster.start(SETTINGS)) {
      for (Sales.View view : views.isEmpty() ? List.of(Sales.View.values()) : views) {
        String database = cluster.createDatabase();
        try (Connection connection = cluster.connect(database);
            Scratch folder = Scratch.empty();
            var consort = new KeptSales(folder.path(), cluster.url(database), view, rows)) {
          inserted = 0;
          deleted = 0;
          measure(view, consort, new PlainTables(connection, rows));
        }
      }
    }
    return 0;
  }

  private void measure(Sales.View view, KeptSales consort, PlainTables plain) throws Exception {
    boolean hasPeer =
        plain.number("SELECT count(*) FROM pg_available_extensions WHERE name = 'pg_ivm'") > 0;
    if (hasPeer) {
      plain.execute("CREATE EXTENSION pg_ivm; ANALYZE");
      plain.execute("SELECT pgivm.create_immv('peer', '" + view.query + "')");
    } else {
      System.out.println("pg_ivm is not installed in this PostgreSQL, so it is left out.\n");
    }
    plain.execute("CREATE MATERIALIZED VIEW refreshed AS " + view.query + " WITH NO DATA");
    plain.execute("VACUUM ANALYZE");
    double refresh =
        Timing.medianMillis(
            3, () -> {}, () -> plain.execute("REFRESH MATERIALIZED VIEW refreshed"));

    var table = new RatioTable(view.name().toLowerCase(Locale.ROOT) + ", " + rows + " sales");
    for (boolean inserts : List.of(true, false)) {
      double[] one = time(inserts, 1, 1_000, 201, consort, plain);
      if (hasPeer) {
        table.add(work("1 row", inserts), one[0], "pg_ivm", one[1]);
      } else {
        table.add(work("1 row", inserts), one[0], "REFRESH", refresh);
      }
    }
    int percent = (int) (rows / 100);
    double[] more = time(true, percent, 2, 5, consort, plain);
    table.add(work("1%", true), more[0], "REFRESH", refresh);
    if (hasPeer) {
      table.add(work("1%", true), more[0], "pg_ivm", more[1]);
    }

    // pg_ivm recomputes a lost maximum by a scan per group, so it gets only so long.
    boolean peerKeepsUp = hasPeer && finishesInTime(consort, plain, percent);
    if (hasPeer && !peerKeepsUp) {
      plain.execute("DROP TABLE peer");
      plain.delete(sales(false, deleted - percent, percent));
    }
    double[] fewer = time(false, percent, 1, 5, consort, plain);
    table.add(work("1%", false), fewer[0], "REFRESH", refresh);
    if (hasPeer) {
      String peer = peerKeepsUp ? "pg_ivm" : "pg_ivm, stopped unfinished";
      table.add(work("1%", false), fewer[0], peer, peerKeepsUp ? fewer[1] : patience * 1e3);
    }

    for (boolean inserts : List.of(true, false)) {
      String work = work("100 rows", inserts);
      table.add(work, time(inserts, 100, 10, 21, consort, plain)[0], "REFRESH", refresh);
      if (!warmOnly) {
        double fresh = time(inserts, 100, 1, 5, consort.freshProcess(), plain)[0];
        table.add(work + ", fresh process", fresh, "REFRESH", refresh);
      }
    }
    String difference =
        "SELECT count(*) FROM ((%1$s EXCEPT ALL TABLE consort.result) UNION ALL (TABLE consort.result EXCEPT ALL %1$s)) s";
    if (plain.number(difference.formatted(view.query)) != 0) {
      throw new IllegalStateException("Consort's view differs from the plain query");
    }
    table.print();
  }

  private boolean finishesInTime(Rival consort, PlainTables plain, int size) throws Exception {
    List<Object[]> sales = next(false, size);
    consort.delete(sales);
    plain.execute("SET statement_timeout = '" + patience + "s'");
    try {
      plain.delete(sales);
      return true;
    } catch (SQLException e) {
      if (!CANCELLED.equals(e.getSQLState())) {
        throw e;
      }
      return false;
    } finally {
      plain.execute("RESET statement_timeout");
    }
  }

  /** Each rival's median over so many changes, each of other rows. */
  private double[] time(boolean inserts, int size, int warmUps, int runs, Rival... rivals)
      throws Exception {
    var times = new double[rivals.length][runs];
    for (int run = -warmUps; run < runs; run++) {
      List<Object[]> sales = next(inserts, size);
      for (int index = 0; index < rivals.length; index++) {
        Rival rival = rivals[index];
        times[index][Math.max(run, 0)] =
            Timing.millis(inserts ? () -> rival.insert(sales) : () -> rival.delete(sales));
      }
    }
    return Stream.of(times).mapToDouble(Timing::median).toArray();
  }

  private List<Object[]> next(boolean inserts, int size) {
    List<Object[]> sales = sales(inserts, inserts ? inserted : deleted, size);
    inserted += inserts ? size : 0;
    deleted += inserts ? 0 : size;
    return sales;
  }

  /** New sales have the next numbers, and deleted ones are scattered among the first. */
  private List<Object[]> sales(boolean inserts, long first, int size) {
    return LongStream.range(first, first + size)
        .mapToObj(number -> Sales.sale(inserts ? rows + number : number * STRIDE % rows))
        .toList();
  }

  private static String work(String size, boolean inserts) {
    return size + (inserts ? " inserted" : " deleted");
  }
}
