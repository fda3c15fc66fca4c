package dev.consort.engine.spark.cluster;

import dev.consort.algebra.errors.Problem;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** This process's one Spark application, which every open project on the same cluster shares. */
public final class Cluster {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int CONNECT_MILLIS = 10_000;

  private static final Map<String, String> DEFAULTS =
      Map.of(
          "spark.app.name",
          "Consort",
          "spark.ui.enabled",
          "false",
          "spark.ui.showConsoleProgress",
          "false",
          "spark.locality.wait",
          "0",
          "spark.sql.artifact.isolation.enabled",
          "false",
          // Most steps are small, and would spend their time clearing pages and opening files.
          "spark.buffer.pageSize",
          "1m",
          "spark.shuffle.sort.bypassMergeThreshold",
          "8",
          "spark.sql.ui.retainedExecutions",
          "10",
          "spark.sql.ui.explainMode",
          "simple");

  private static @Nullable Cluster running;

  /**
   * Which cluster, and how to use it.
   *
   * @param master a host and a port, or {@code local}
   */
  public record Target(String master, Map<String, String> options) {
    boolean isLocal() {
      return master.equals("local");
    }
  }

  private final Target target;
  private final JavaSparkContext context;
  private final Sessions sessions;
  private int users;
  private boolean hasReaders;

  private Cluster(Target target) throws IOException {
    this.target = target;
    var settings = new SparkConf();
    DEFAULTS.forEach(settings::setIfMissing);
    if (target.isLocal() || reach(target.master()).isLoopbackAddress()) {
      settings.set("spark.driver.host", LOOPBACK).set("spark.driver.bindAddress", LOOPBACK);
    }
    target.options().forEach(settings::set);
    settings.setMaster(target.isLocal() ? "local[*]" : "spark://" + target.master());
    context = new JavaSparkContext(new SparkContext(settings));
    try {
      if (!target.isLocal()) {
        Shipping.engine(context);
        awaitExecutor();
      }
      sessions = new Sessions(context.sc());
    } catch (IOException | RuntimeException failure) {
      context.stop();
      throw failure;
    }
  }

  /** Starts the application if need be. Each call is to be matched by a {@link #release}. */
  public static synchronized Cluster acquire(Target target) throws IOException {
    Cluster cluster = running;
    if (cluster != null && !cluster.isStopped() && !cluster.target.equals(target)) {
      if (cluster.users > 0) {
        throw Problem.of(
                Problem.Category.SETTINGS,
                "one process can use only one Spark master, with one set of `spark.` options")
            .withHelp("close the other project first, or give both the same ones")
            .exception();
      }
      cluster.context.stop();
    }
    if (cluster == null || cluster.isStopped()) {
      cluster = new Cluster(target);
      running = cluster;
    }
    cluster.users++;
    return cluster;
  }

  /** The last user frees a cluster's executors. Local ones cost nothing, and wait for the next. */
  public static synchronized void release(Cluster cluster) {
    if (--cluster.users == 0 && !cluster.target.isLocal()) {
      cluster.context.stop();
    }
  }

  public boolean isStopped() {
    return context.sc().isStopped();
  }

  public Sessions sessions() {
    return sessions;
  }

  /** The context, once executors have all the code with which this process reads files. */
  synchronized JavaSparkContext withReaders() throws IOException {
    if (!hasReaders && !target.isLocal()) {
      Shipping.application(context);
    }
    hasReaders = true;
    return context;
  }

  /** Spark itself would try for a minute, and then not say why it gave up. */
  private static InetAddress reach(String master) {
    URI address = URI.create("spark://" + master);
    try (var socket = new Socket()) {
      socket.connect(new InetSocketAddress(address.getHost(), address.getPort()), CONNECT_MILLIS);
      return socket.getInetAddress();
    } catch (IOException failure) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "cannot reach the Spark master at " + master + ": " + failure.getMessage())
          .withHelp("start it, or try `spark://local?warehouse=…` first")
          .exception();
    }
  }

  /** A job would wait for ever. The driver counts among the executors. */
  private void awaitExecutor() {
    if (context.getConf().getBoolean("spark.dynamicAllocation.enabled", false)) {
      return;
    }
    Instant limit = Instant.now().plus(PATIENCE);
    while (context.sc().statusTracker().getExecutorInfos().length < 2) {
      if (isStopped() || Instant.now().isAfter(limit)) {
        throw Problem.of(
                Problem.Category.DATABASE,
                "the Spark master at " + target.master() + " gave no executor")
            .withHelp(
                "start a worker with a free core and enough memory, or see its log for why executors fail")
            .exception();
      }
      java.util.concurrent.locks.LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }
}
