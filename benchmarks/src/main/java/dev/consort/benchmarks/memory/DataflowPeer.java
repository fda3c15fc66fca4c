package dev.consort.benchmarks.memory;

import dev.consort.benchmarks.Checkout;
import dev.consort.benchmarks.Timing;
import dev.consort.benchmarks.rules.GeneBuilds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An installed program that maintains the gene rules, run as {@code PROGRAM FOLDER WORKERS}. It
 * reads {@code edge.tsv} and {@code annotation.tsv} there, and then one write a line from its
 * input: the source, a weight, and rows by their positions from 0. After the build and after each
 * write, it prints the nanoseconds that this took and the number of annotated rows.
 */
record DataflowPeer(Path program, Path files) {
  /** The better median of one worker and of all cores, from so many runs of each. */
  double buildMillis(int runs) throws IOException, InterruptedException {
    double best = Double.MAX_VALUE;
    for (int workers : workers()) {
      double[] times = new double[runs];
      for (int run = 0; run < runs; run++) {
        Churn.Writes build = run(workers, List.of());
        GeneBuilds.require(build.annotated().get(0), GeneBuilds.ANNOTATED);
        times[run] = build.millis().get(0);
      }
      best = Math.min(best, Timing.median(times));
    }
    return best;
  }

  /** With whichever number of workers gives the lower median. */
  Churn.Writes writes(Churn churn) throws IOException, InterruptedException {
    List<String> lines = new ArrayList<>();
    for (int[] pick : churn.picks()) {
      String rows = Arrays.stream(pick).mapToObj(String::valueOf).collect(Collectors.joining(" "));
      lines.add(churn.source() + " -1 " + rows);
      lines.add(churn.source() + " 1 " + rows);
    }
    List<Churn.Writes> all = new ArrayList<>();
    for (int workers : workers()) {
      Churn.Writes writes = run(workers, lines);
      writes.millis().remove(0);
      writes.annotated().remove(0);
      all.add(writes);
    }
    return Collections.min(all, Comparator.comparingDouble(Churn.Writes::median));
  }

  private static List<Integer> workers() {
    return List.of(1, Runtime.getRuntime().availableProcessors());
  }

  private Churn.Writes run(int workers, List<String> lines)
      throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(program.toString(), files.toString(), String.valueOf(workers))
            .redirectInput(Files.write(files.resolve("writes"), lines).toFile());
    Churn.Writes writes = new Churn.Writes();
    for (String line : Checkout.run(command).lines().toList()) {
      String[] words = line.split(" ", -1);
      writes.millis().add(Long.parseLong(words[0]) / 1e6);
      writes.annotated().add(Long.parseLong(words[1]));
    }
    return writes;
  }
}
