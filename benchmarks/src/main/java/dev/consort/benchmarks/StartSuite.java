package dev.consort.benchmarks;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "start",
    description = "A sync with nothing changed, and a query, as fresh processes.")
final class StartSuite implements Callable<Integer> {
  @Option(names = "--runs", description = "Timed runs of each side (default: ${DEFAULT-VALUE}).")
  int runs = 11;

  @Option(
      names = "--against",
      description = "The launcher of another build, to ask the same query.")
  @Nullable Path other;

  private static final String QUERY =
      "SELECT region, sum(amount) AS total FROM sale JOIN store ON store.id = sale.store"
          + " WHERE quantity > 1 GROUP BY 1 ORDER BY 2 DESC";

  @Override
  public Integer call() throws Exception {
    try (Scratch genes = Scratch.ofExample("genes")) {
      Checkout.consort(genes.path(), "sync");
      Path shipped = location(DuckDBDriver.class);
      ProcessBuilder unpacked =
          bareOpen(Checkout.launcherHome().resolve("lib").resolve(shipped.getFileName()), genes);
      ProcessBuilder packed = bareOpen(shipped, genes);
      double[] medians =
          Timing.mediansInTurn(
              1,
              runs,
              () -> Checkout.consort(genes.path(), "sync"),
              () -> Checkout.run(unpacked),
              () -> Checkout.run(packed));
      String work = "`sync`, nothing changed";
      RatioTable table =
          new RatioTable("Starting")
              .add(work, medians[0], "bare JVM, library unpacked", medians[1])
              .add(work, medians[0], "bare JVM, DuckDB's jar as shipped", medians[2]);
      addQuery(table, unpacked);
      table.print();
    }
    return 0;
  }

  /** The projects have no pool, so each run computes its answer. */
  private void addQuery(RatioTable table, ProcessBuilder bare) throws Exception {
    try (Scratch ours = Scratch.ofExample("sales");
        Scratch theirs = Scratch.ofExample("sales")) {
      ProcessBuilder own = asking(Checkout.ROOT.resolve("consort"), ours);
      ProcessBuilder baseline = other == null ? bare : asking(other, theirs);
      double[] medians =
          Timing.mediansInTurn(1, runs, () -> Checkout.run(own), () -> Checkout.run(baseline));
      String name = other == null ? "bare JVM, library unpacked" : "the other build";
      table.add("`query` on the sales example", medians[0], name, medians[1]);
    }
  }

  /** Syncs a project, and gives the command that queries it. */
  private static ProcessBuilder asking(Path launcher, Scratch project)
      throws IOException, InterruptedException {
    Files.writeString(project.path().resolve("consort.toml"), "cache_size = 0\n");
    String folder = project.path().toString();
    Checkout.run(new ProcessBuilder(launcher.toString(), "-C", folder, "sync"));
    return new ProcessBuilder(launcher.toString(), "-C", folder, "query", QUERY);
  }

  private static ProcessBuilder bareOpen(Path driver, Scratch project) throws URISyntaxException {
    return new ProcessBuilder(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-cp",
        location(BareOpen.class) + File.pathSeparator + driver,
        BareOpen.class.getName(),
        "jdbc:duckdb:" + project.path().resolve(".consort/consort.duckdb"));
  }

  private static Path location(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
