package dev.consort.benchmarks.join;

import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.Scratch;
import dev.consort.join.JoinOptions;
import dev.consort.join.JoinProgress;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Joins an input and ten times that input, each in a JVM of its own with the same small heap. */
final class FixedHeap {
  private static final String HEAP = "-Xmx48m";

  private FixedHeap() {}

  static void run(int rows) throws Exception {
    System.out.println("## In a fixed heap, " + HEAP + "\n");
    System.out.println("| rows a side | seconds | spilled |\n|--:|--:|--:|");
    for (int count : List.of(rows, 10 * rows)) {
      try (var scratch = Scratch.empty()) {
        Orders files = Orders.write(scratch.path(), count, count);
        System.out.print(
            Checkout.run(
                new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    HEAP,
                    "-XX:+UseSerialGC",
                    "-cp",
                    System.getProperty("java.class.path"),
                    FixedHeap.class.getName(),
                    files.orders().toString(),
                    files.items().toString(),
                    Integer.toString(count))));
      }
    }
    System.out.println();
  }

  public static void main(String[] arguments) {
    var files =
        new Orders(Path.of(arguments[0]), Path.of(arguments[1]), Integer.parseInt(arguments[2]));
    long start = System.nanoTime();
    JoinProgress done = files.join(JoinOptions.defaults(), OutputStream.nullOutputStream());
    if (done.results() != files.itemCount()) {
      throw new IllegalStateException(
          done.results() + " results for " + files.itemCount() + " items");
    }
    System.out.printf(
        Locale.ROOT,
        "| %,d | %.1f | %,d MB |%n",
        files.itemCount(),
        (System.nanoTime() - start) / 1e9,
        done.spilledBytes() / 1_000_000);
  }
}
