package dev.consort.benchmarks.server;

import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The gene rules over kept sources, behind a server. */
@Command(name = "server", description = "Latency, throughput and growth of `consort serve`.")
public final class ServerSuite implements Callable<Integer> {
  private static final int WRITERS = 32;
  private static final int SAMPLES = 10;

  enum Part {
    LATENCY,
    WRITERS,
    COMMAND,
    LEVEL
  }

  @Option(names = "--only", split = ",", description = "Some of: ${COMPLETION-CANDIDATES}.")
  Set<Part> parts = EnumSet.allOf(Part.class);

  @Option(names = "--edits", description = "How many changes to time (default: 1000).")
  int edits = 1000;

  @Option(names = "--rows", description = "How many rows the 32 writers send (default: 3200).")
  int rows = 3200;

  @Option(names = "--changes", description = "How many to watch growth over (default: 100000).")
  int changes = 100_000;

  @Override
  public Integer call() throws Exception {
    try (Scratch example = Scratch.ofExample("genes");
        Scratch scratch = Scratch.empty()) {
      Path folder = scratch.path();
      KeptGenes genes = new KeptGenes(example.path(), folder);
      RatioTable table = new RatioTable("The gene rules over kept sources");
      double rebuild = parts.contains(Part.LATENCY) ? genes.rebuildMillis(folder) : 0;
      double alone = parts.contains(Part.COMMAND) ? commandMillis(folder) : 0;
      try (RunningServer server = new RunningServer(folder)) {
        if (parts.contains(Part.LATENCY)) {
          double[] sorted = latencies(server, genes);
          table.add("change to subscriber, median", sorted[edits / 2], "rebuild", rebuild);
          table.add("99th percentile", sorted[edits * 99 / 100], "rebuild", rebuild);
          table.add("slowest", sorted[edits - 1], "rebuild", rebuild);
        }
        if (parts.contains(Part.WRITERS)) {
          write(server, genes, WRITERS, rows / 2);
          double one = write(server, genes, 1, rows / 16) * 16_000 / rows;
          double many = write(server, genes, WRITERS, rows) * 1000 / rows;
          table.add("1,000 rows from 32 writers", many, "one writer", one);
        }
        if (parts.contains(Part.COMMAND)) {
          table.add("`consort insert`", commandMillis(folder), "no server", alone);
        }
        if (!parts.equals(Set.of(Part.LEVEL))) {
          table.print();
        }
        if (parts.contains(Part.LEVEL)) {
          watchGrowth(server, genes);
        }
        Checkout.consort(folder, "verify");
      }
    }
    return 0;
  }

  /** From just before each request until its diff has been read whole. None is left out. */
  private double[] latencies(RunningServer server, KeptGenes genes) throws Exception {
    double[] millis = new double[edits];
    ExecutorService subscriber = Executors.newSingleThreadExecutor();
    try (BufferedReader events = server.subscribe()) {
      for (int edit = 0; edit < edits; edit++) {
        String lines = genes.edit();
        Future<Long> arrival = subscriber.submit(() -> awaitDiff(events));
        long start = System.nanoTime();
        server.post(lines);
        millis[edit] = (arrival.get() - start) / 1e6;
      }
    } finally {
      subscriber.shutdown();
    }
    Arrays.sort(millis);
    return millis;
  }

  private static long awaitDiff(BufferedReader events) throws Exception {
    while (true) {
      if (Objects.requireNonNull(events.readLine()).contains("\"changes\":[{")) {
        return System.nanoTime();
      }
    }
  }

  /** Times so many single rows. Each writer inserts one and then deletes it, over and over. */
  private static double write(RunningServer server, KeptGenes genes, int writers, int rows)
      throws Exception {
    AtomicInteger pairs = new AtomicInteger(rows / 2);
    Callable<Boolean> writer =
        () -> {
          while (pairs.getAndDecrement() > 0) {
            List<@Nullable Object> row = genes.newRow();
            server.post(KeptGenes.line(1, row));
            server.post(KeptGenes.line(-1, row));
          }
          return true;
        };
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      return Timing.millis(
          () -> {
            for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(writers, writer))) {
              done.get();
            }
          });
    } finally {
      threads.shutdown();
    }
  }

  private static double commandMillis(Path folder) throws Exception {
    String fact = "annotation(1, \"GO:0005515\", \"IPI\")";
    return Timing.mediansInTurn(1, 5, () -> Checkout.consort(folder, "insert", fact))[0];
  }

  private void watchGrowth(RunningServer server, KeptGenes genes) throws Exception {
    System.out.println("| changes | memory, MB | database, MB | its log, MB |\n|---|---|---|---|");
    for (int sample = 1; sample <= SAMPLES; sample++) {
      write(server, genes, WRITERS, changes / SAMPLES);
      System.out.printf(
          Locale.ROOT,
          "| %,d | %.0f | %.0f | %.0f |%n",
          sample * (changes / SAMPLES),
          server.residentBytes() / 1e6,
          server.fileBytes("consort.duckdb") / 1e6,
          server.fileBytes("consort.duckdb.wal") / 1e6);
    }
    System.out.println();
  }
}
