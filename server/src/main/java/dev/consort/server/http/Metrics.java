package dev.consort.server.http;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Counters, gauges and histograms, in Prometheus's text format. */
public final class Metrics {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final Map<String, Supplier<String>> families = new ConcurrentSkipListMap<>();

  /** How long something takes. */
  public static final class Histogram {
    private static final double[] BOUNDS = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30};

    private final long[] counts = new long[BOUNDS.length + 1];
    private double sum;

    public synchronized void record(long nanoseconds) {
      double seconds = nanoseconds / 1e9;
      sum += seconds;
      for (int i = BOUNDS.length; i >= 0 && (i == BOUNDS.length || seconds <= BOUNDS[i]); i--) {
        counts[i]++;
      }
    }

    private synchronized String text(String name) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < counts.length; i++) {
        String bound = i < BOUNDS.length ? Double.toString(BOUNDS[i]) : "+Inf";
        text.append(name + "_bucket{le=\"" + bound + "\"} " + counts[i] + "\n");
      }
      return text + name + "_sum " + sum + "\n" + name + "_count " + counts[BOUNDS.length] + "\n";
    }
  }

  /** A count that only grows. By convention its name ends in {@code _total}. */
  public LongAdder counter(String name, String help) {
    LongAdder count = new LongAdder();
    add(name, help, "counter", () -> name + " " + count.sum() + "\n");
    return count;
  }

  /** A value that is read at each scrape. */
  public void gauge(String name, String help, LongSupplier value) {
    add(name, help, "gauge", () -> name + " " + value.getAsLong() + "\n");
  }

  public Histogram histogram(String name, String help) {
    Histogram histogram = new Histogram();
    add(name, help, "histogram", () -> histogram.text(name));
    return histogram;
  }

  public String text() {
    return String.join("", families.values().stream().map(Supplier::get).toList());
  }

  /** The lines that come before a metric's samples. */
  public static String heading(String name, String help, String type) {
    return "# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n";
  }

  private void add(String name, String help, String type, Supplier<String> samples) {
    String heading = heading(name, help, type);
    families.put(name, () -> heading + samples.get());
  }
}
