package dev.consort.benchmarks.spark;

import dev.consort.benchmarks.Checkout;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A master and two workers of one core each, started as the guide starts them. */
final class LoopbackCluster implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final Path folder;
  private final Path home;
  private final String master;
  private final List<Process> processes = new ArrayList<>();

  LoopbackCluster(Path folder) throws IOException, InterruptedException {
    this.folder = Files.createDirectories(folder);
    this.home = Path.of(Checkout.consort(folder, "spark-home").strip());
    int port;
    try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    master = "spark://" + HOST + ":" + port;
    try {
      start("master.Master", "I have been elected leader", "--port", "" + port);
      for (String name : List.of("one", "two")) {
        start(
            "worker.Worker",
            "Successfully registered",
            "--cores",
            "1",
            "--memory",
            "4g",
            "--work-dir",
            name,
            master);
      }
    } catch (IOException | InterruptedException | RuntimeException failure) {
      close();
      throw failure;
    }
  }

  String url(Path warehouse) {
    return master
        + "?warehouse="
        + warehouse
        + "&spark.executor.memory=4g&spark.local.dir="
        + folder;
  }

  /** Kills a worker and its executor outright. */
  void killWorker() {
    kill(processes.get(processes.size() - 1));
  }

  @Override
  public void close() {
    processes.forEach(LoopbackCluster::kill);
  }

  static void kill(Process process) {
    List<ProcessHandle> family =
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
    family.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  /** Polls, since what it waits for happens in another process. */
  static void await(Process process, String what, Callable<Boolean> condition) throws IOException {
    Instant limit = Instant.now().plus(Duration.ofMinutes(10));
    try {
      while (!condition.call()) {
        if (!process.isAlive() || Instant.now().isAfter(limit)) {
          throw new IllegalStateException("it never happened");
        }
        Thread.sleep(5);
      }
    } catch (Exception failure) {
      throw new IOException("waiting for " + what, failure);
    }
  }

  private void start(String role, String ready, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-Dspark.master.rest.enabled=false",
                "-cp",
                home.resolve("jars") + File.separator + "*",
                "org.apache.spark.deploy." + role,
                "--host",
                HOST,
                "--webui-port",
                "0"));
    command.addAll(List.of(arguments));
    Path log = folder.resolve(processes.size() + ".log");
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                HOST,
                "SPARK_LOCAL_DIRS",
                folder.toString()));
    Process process = builder.start();
    processes.add(process);
    await(process, role + " in " + log, () -> Files.readString(log).contains(ready));
  }
}
