package dev.consort.benchmarks.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What executors did, from the log of events that Spark keeps for its history server. */
record EventLog(Path folder) {
  private static final Pattern READ =
      Pattern.compile("\"Input Metrics\":\\{\"Bytes Read\":([0-9]+)");
  private static final Pattern SHUFFLED = Pattern.compile("\"Shuffle Bytes Written\":([0-9]+)");

  record Totals(long jobs, long read, long shuffled) {
    Totals since(Totals earlier) {
      return new Totals(jobs - earlier.jobs, read - earlier.read, shuffled - earlier.shuffled);
    }
  }

  /** The options of a Spark URL that make an application keep one. */
  String options() throws IOException {
    return "&spark.eventLog.enabled=true&spark.eventLog.compress=false&spark.eventLog.rolling.enabled=false&spark.eventLog.dir="
        + Files.createDirectories(folder);
  }

  /** Waits a moment first, as events are written behind the jobs' backs. */
  Totals totals() throws IOException, InterruptedException {
    Thread.sleep(1000);
    List<String> events = events();
    return new Totals(count(events, "JobStart"), sum(events, READ), sum(events, SHUFFLED));
  }

  long count(String event) throws IOException {
    return count(events(), event);
  }

  private static long count(List<String> events, String event) {
    return events.stream()
        .filter(line -> line.startsWith("{\"Event\":\"SparkListener" + event))
        .count();
  }

  private static long sum(List<String> events, Pattern metric) {
    return events.stream()
        .flatMap(line -> metric.matcher(line).results())
        .mapToLong(found -> Long.parseLong(found.group(1)))
        .sum();
  }

  private List<String> events() throws IOException {
    List<String> events = new ArrayList<>();
    try (var logs = Files.newDirectoryStream(folder, "app-*")) {
      for (Path log : logs) {
        new String(Files.readAllBytes(log), UTF_8).lines().forEach(events::add);
      }
    }
    return events;
  }
}
