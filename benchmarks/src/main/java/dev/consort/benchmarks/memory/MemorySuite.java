package dev.consort.benchmarks.memory;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.benchmarks.rules.GeneBuilds;
import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whole writes through the Java API, each durable before it returns. */
@Command(name = "memory", description = "The gene example on the engine in memory.")
public final class MemorySuite implements Callable<Integer> {
  /** What can be measured apart. */
  enum Part {
    CHANGES,
    BUILD,
    FRESH,
    SCALE,
    GROWTH
  }

  private static final String PEER = "Differential Dataflow";

  @Option(names = "--peer", description = "A program that maintains the same rules.")
  @Nullable Path peer;

  @Option(names = "--souffle", description = "An installed Soufflé.")
  @Nullable Path souffle;

  @Option(names = "--only", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
  List<Part> parts = List.of(Part.values());

  @Option(names = "--runs", description = "Timed builds and processes (default: ${DEFAULT-VALUE}).")
  int runs = 7;

  @Override
  public Integer call() throws Exception {
    try (Scratch files = Scratch.empty()) {
      GeneRows genes = new GeneRows(files.path());
      for (Part part : parts) {
        switch (part) {
          case CHANGES -> changes(genes);
          case BUILD -> build(genes);
          case FRESH -> freshInsert(genes);
          case SCALE -> scale(genes);
          case GROWTH -> TextChurn.watch(10_000_000, MemorySuite::liveHeap);
        }
      }
    }
    return 0;
  }

  private static Churn oneAnnotation(GeneRows genes) {
    return Churn.of("one annotation", GeneRows.ANNOTATION, 1, 20_000, genes);
  }

  private void changes(GeneRows genes) throws Exception {
    int percent = genes.size(GeneRows.ANNOTATION) / 100;
    RatioTable table = new RatioTable("Changes to the gene example");
    long heapBefore = liveHeap();
    try (Scratch folder = Scratch.empty();
        Project project = genes.kept(folder.path(), GeneRows.IN_MEMORY, 1, 0)) {
      System.out.printf("Live heap when built: %d MB%n", (liveHeap() - heapBefore) >> 20);
      for (Churn churn :
          List.of(
              oneAnnotation(genes),
              Churn.of("one edge", GeneRows.EDGE, 1, 4000, genes),
              Churn.of("ten edges", GeneRows.EDGE, 10, 600, genes),
              Churn.of("1% of the annotations", GeneRows.ANNOTATION, percent, 300, genes))) {
        compare(churn, churn.run(genes, project).get(0), genes, table);
      }
      System.out.printf("Live heap after all writes: %d MB%n", (liveHeap() - heapBefore) >> 20);
      System.out.printf("One flush: %.0f µs%n%n", 1000 * flushMillis(folder.path()));
      if (!project.verify((relation, change) -> {})) {
        throw new IllegalStateException("`verify` disagrees");
      }
    }
    table.print();
  }

  private void compare(Churn churn, Churn.Writes own, GeneRows genes, RatioTable table)
      throws Exception {
    if (peer == null) {
      System.out.printf(
          "%s: median %.3f ms, mean %.3f ms%n", churn.name(), own.median(), own.mean());
      return;
    }
    Churn.Writes other = new DataflowPeer(peer, genes.plainFiles()).writes(churn);
    if (!own.annotated().equals(other.annotated())) {
      throw new IllegalStateException("the peer's rows differ under " + churn.name());
    }
    table.add(churn.name() + ", median", own.median(), PEER, other.median());
    table.add(churn.name() + ", mean", own.mean(), PEER, other.mean());
  }

  /** The serial collector leaves some garbage in place, except in every fourth full collection. */
  private static long liveHeap() {
    return LongStream.range(0, 4).map(each -> heapAfterCollecting()).min().orElseThrow();
  }

  private static long heapAfterCollecting() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  /** A small write into a file that already has room for it. */
  private static double flushMillis(Path folder) throws Exception {
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("flushed").toFile(), "rwd")) {
      byte[] record = new byte[512];
      file.write(new byte[2000 * record.length]);
      file.seek(0);
      return Timing.medianMillis(2000, () -> {}, () -> file.write(record));
    }
  }

  private void build(GeneRows genes) throws Exception {
    try (Scratch scratch = Scratch.ofExample("genes")) {
      Path folder = scratch.path();
      Timing.Work forget =
          () -> {
            Files.createDirectories(folder.resolve(".consort"));
            MoreFiles.deleteRecursively(
                folder.resolve(".consort"), RecursiveDeleteOption.ALLOW_INSECURE);
          };
      Timing.Work sync =
          () -> {
            try (Project project = Project.open(folder, GeneRows.IN_MEMORY)) {
              GeneBuilds.require(project.sync().relation("annotated").rows(), GeneBuilds.ANNOTATED);
            }
          };
      Timing.medianMillis(5, forget, sync);
      double warm = Timing.medianMillis(runs, forget, sync);
      System.out.printf("First build, warm: %.0f ms%n", warm);
      Checkout.consort(folder, "--version");
      double fresh =
          Timing.medianMillis(runs, forget, () -> Checkout.consort(folder, "--db=memory", "sync"));
      System.out.printf("First build, fresh process: %.0f ms%n%n", fresh);
      RatioTable table = new RatioTable("First build of the gene example");
      if (peer != null) {
        table.add("warm", warm, PEER, new DataflowPeer(peer, genes.plainFiles()).buildMillis(runs));
      }
      if (souffle != null) {
        table.add("fresh process", fresh, "Soufflé", GeneBuilds.souffle(souffle, folder, runs));
      }
      table.print();
    }
  }

  private void freshInsert(GeneRows genes) throws Exception {
    try (Scratch memory = Scratch.empty();
        Scratch embedded = Scratch.empty()) {
      genes.kept(memory.path(), GeneRows.IN_MEMORY, 1, 0).close();
      genes.kept(embedded.path(), Settings.DEFAULT, 1, 0).close();
      double[] times =
          Timing.mediansInTurn(
              2,
              3 * runs,
              inserting(memory.path(), "memory", genes),
              inserting(embedded.path(), "embedded", genes));
      new RatioTable("One row as a fresh process")
          .add("`insert`", times[0], "the embedded database", times[1])
          .print();
    }
  }

  /** Each run gives a new gene the term of a random annotation. */
  private static Timing.Work inserting(Path folder, String database, GeneRows genes) {
    Random random = new Random(1);
    int size = genes.size(GeneRows.ANNOTATION);
    return () -> {
      String fact =
          "annotation(%d, \"%s\", \"IDA\")"
              .formatted(
                  -1 - random.nextInt(1 << 30),
                  genes.parse(GeneRows.ANNOTATION, random.nextInt(size))[1]);
      Checkout.consort(folder, "--db=" + database, "insert", fact);
    };
  }

  private static void scale(GeneRows genes) throws Exception {
    try (Scratch one = Scratch.empty();
        Scratch crowd = Scratch.empty();
        Scratch ten = Scratch.empty();
        Project plain = genes.kept(one.path(), GeneRows.IN_MEMORY, 1, 0);
        Project crowded = genes.kept(crowd.path(), GeneRows.IN_MEMORY, 1, 1000);
        Project tenfold = genes.kept(ten.path(), GeneRows.IN_MEMORY, 10, 0)) {
      List<Churn.Writes> writes = oneAnnotation(genes).run(genes, plain, crowded, tenfold);
      double alone = writes.get(0).median();
      new RatioTable("One annotation in a larger project")
          .add("beside 1,000 unrelated relations", writes.get(1).median(), "the example", alone)
          .add("over ten times the data", writes.get(2).median(), "the example", alone)
          .print();
    }
  }
}
