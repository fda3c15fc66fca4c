package dev.consort.benchmarks;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.duckdb.DuckDBDriver;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "start", description = "A sync with nothing changed, as a fresh process.")
final class StartSuite implements Callable<Integer> {
  @Option(names = "--runs", description = "Timed runs of each side (default: ${DEFAULT-VALUE}).")
  int runs = 11;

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
      new RatioTable("Starting")
          .add(work, medians[0], "bare JVM, library unpacked", medians[1])
          .add(work, medians[0], "bare JVM, DuckDB's jar as shipped", medians[2])
          .print();
    }
    return 0;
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
