package dev.consort.benchmarks.spark;

import dev.consort.benchmarks.Checkout;
import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Kills a worker in the middle of one sync, and the driver in the middle of the next one's commit.
 */
record Kills(LoopbackCluster cluster, Star star, Path warehouse, EventLog log) {
  void run() throws IOException, InterruptedException {
    Process first = sync();
    try {
      LoopbackCluster.await(
          first,
          "both executors to write",
          () -> filesBeingWritten() >= 2 && log.count("ExecutorAdded") == 2);
      cluster.killWorker();
      if (first.waitFor() != 0 || log.count("ExecutorRemoved") == 0) {
        throw new IllegalStateException("the sync did not outlive the loss of an executor");
      }
    } finally {
      LoopbackCluster.kill(first);
    }
    Set<List<Object>> before = star.expected();
    require(before);
    System.out.println(
        "A worker and its executor were killed during a sync: it finished, with the right summary.");

    star.addDay();
    star.correctDay();
    long committed = commitsOfSales();
    Process second = sync();
    try {
      LoopbackCluster.await(second, "the first table's commit", () -> commitsOfSales() > committed);
    } finally {
      LoopbackCluster.kill(second);
    }
    require(before);
    System.out.println(
        "The driver was killed between its tables' commits: readers still saw the old version.");

    if (sync().waitFor() != 0) {
      throw new IllegalStateException("the next sync failed");
    }
    require(star.expected());
    System.out.println("The next sync rolled that back, and gave the right summary.\n");
  }

  private Process sync() throws IOException {
    String url = cluster.url(warehouse) + log.options();
    return new ProcessBuilder(
            Checkout.ROOT.resolve("consort").toString(),
            "-C",
            star.folder().toString(),
            "--db",
            url,
            "sync")
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private void require(Set<List<Object>> expected) {
    try (Project project =
        Project.open(star.folder(), Settings.DEFAULT.with(cluster.url(warehouse), null))) {
      Star.require(project, expected);
    }
  }

  private long filesBeingWritten() throws IOException {
    Path data = warehouse.resolve("consort/consort__files/data");
    try (Stream<Path> files = Files.exists(data) ? Files.walk(data) : Stream.of()) {
      return files.filter(Files::isRegularFile).count();
    }
  }

  private long commitsOfSales() throws IOException {
    try (Stream<Path> files = Files.list(warehouse.resolve("consort/sale/metadata"))) {
      return files
          .filter(file -> file.getFileName().toString().matches("v[0-9]+.metadata.json"))
          .count();
    }
  }
}
