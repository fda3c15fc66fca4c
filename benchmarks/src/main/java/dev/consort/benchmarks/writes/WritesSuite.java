package dev.consort.benchmarks.writes;

import com.sun.management.ThreadMXBean;
import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.LongSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Writes to the gene rules over kept sources, in an engine that does nothing. */
@Command(name = "writes", description = "What a write costs above the engine.")
public final class WritesSuite implements Callable<Integer> {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int UNRELATED = 1000;
  private static final int BULK_ROWS = 3500;
  private static final int BATCH_ROWS = 5000;

  @Option(names = "--runs", description = "Timed batches of each (default: ${DEFAULT-VALUE}).")
  int runs = 41;

  /** Inserts some rows and deletes them again, as often as makes a batch. */
  private static final class Load {
    private final String name;
    private final Project project;
    private final Change[] in;
    private final Change[] out;

    Load(String name, Project project, int rows) {
      this.name = name;
      this.project = project;
      this.in = new Change[rows];
      this.out = new Change[rows];
      for (int row = 0; row < rows; row++) {
        Object[] values = {(long) row, String.format(Locale.ROOT, "GO:%07d", row), "IEA"};
        in[row] = Change.insert("annotation", values);
        out[row] = Change.delete("annotation", values);
      }
    }

    double perWrite(LongSupplier meter) {
      int writes = 2 * Math.max(10, BATCH_ROWS / in.length);
      long before = meter.getAsLong();
      for (int write = 0; write < writes; write++) {
        project.apply(write % 2 == 0 ? in : out);
      }
      return (double) (meter.getAsLong() - before) / writes;
    }
  }

  @Override
  public Integer call() throws Exception {
    try (Scratch first = Scratch.empty();
        Scratch second = Scratch.empty();
        Project small = genes(first.path(), 0);
        Project large = genes(second.path(), UNRELATED)) {
      List<Load> loads =
          List.of(
              new Load("one annotation", small, 1),
              new Load("one annotation, beside " + UNRELATED + " other relations", large, 1),
              new Load(BULK_ROWS + " annotations", small, BULK_ROWS));
      double[][] nanos = new double[loads.size()][runs];
      for (int run = -runs; run < runs; run++) {
        for (int index = 0; index < loads.size(); index++) {
          nanos[index][Math.max(run, 0)] =
              loads.get(index).perWrite(THREADS::getCurrentThreadCpuTime);
        }
      }
      System.out.println(
          "## A write, above the engine\n\n| work | processor time | allocated |\n| --- | --- | --- |");
      for (int index = 0; index < loads.size(); index++) {
        Load load = loads.get(index);
        System.out.printf(
            Locale.ROOT,
            "| %s | %.1f µs | %.1f KB |%n",
            load.name,
            Timing.median(nanos[index]) / 1000,
            load.perWrite(THREADS::getCurrentThreadAllocatedBytes) / 1000);
      }
    }
    return 0;
  }

  private static Project genes(Path folder, int unrelated) throws IOException {
    String rules = Files.readString(Checkout.ROOT.resolve("examples/genes/genes.dl"));
    StringBuilder text = new StringBuilder(rules.replaceAll("\\s+(from|at) \"[^\"]*\"", ""));
    text.append("source other(a: int).\n");
    for (int number = 0; number < unrelated; number++) {
      text.append("relation r%1$d(a: int). r%1$d(A) :- other(A), A > %1$d.\n".formatted(number));
    }
    Files.writeString(folder.resolve("genes.dl"), text);
    // The idle engine keeps no rows, so it could not read back the history that is to be dropped.
    var unlimited = new HistoryLimits(HistoryLimits.DEFAULT.age(), Long.MAX_VALUE);
    Project project =
        Project.open(
            folder, Settings.DEFAULT.with("idle:", null).withCacheSize(0).withHistory(unlimited));
    project.sync();
    return project;
  }
}
