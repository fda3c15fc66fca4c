package dev.consort.server.status;

import dev.consort.project.Status;
import dev.consort.server.http.Metrics;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;

/** The metrics of freshness. One scrape takes them all from one status. */
final class StatusMetrics {
  private final StringBuilder text = new StringBuilder();
  private String family = "";

  private StatusMetrics() {}

  static String text(Status status, long failures) {
    StatusMetrics metrics = new StatusMetrics();
    Instant now = Instant.now();
    metrics.begin("consort_stalled", "gauge", "Sources and results that keep older rows.");
    metrics.sample("", status.stalled().size());
    metrics.begin("consort_stalled_seconds", "gauge", "How long each has been stalled.");
    for (Status.Stalled stalled : status.stalled()) {
      metrics.sample(
          label("relation", stalled.name()),
          seconds(Duration.between(stalled.since(), now).toMillis()));
    }
    metrics.begin(
        "consort_saved_files_failing", "gauge", "1 while the saved files cannot be synced.");
    metrics.sample("", status.fileFailure().isEmpty() ? 0 : 1);
    metrics.begin(
        "consort_failures_total",
        "counter",
        "Failed tries to read a source or to compute a result.");
    metrics.sample("", failures);
    metrics.bySource(
        status,
        "lag_seconds",
        "The time since its rows were last known to be complete.",
        source -> source.lag(now).map(lag -> seconds(lag.toMillis())));
    metrics.bySource(
        status,
        "last_success_timestamp_seconds",
        "When its rows were last known to be complete.",
        source -> Optional.ofNullable(source.lastRead()).map(read -> seconds(read.toEpochMilli())));
    metrics.bySource(
        status,
        "compared_in_full",
        "1 if its last read could not use the captured changes.",
        source -> Optional.of(source.comparedInFull().isEmpty() ? 0 : 1));
    metrics.bySource(
        status,
        "held_wal_bytes",
        "The log that its database keeps for it.",
        source -> Optional.ofNullable(source.heldWalBytes()));
    return metrics.text.toString();
  }

  private void bySource(
      Status status, String name, String help, Function<Status.Source, Optional<?>> value) {
    begin("consort_source_" + name, "gauge", help);
    for (Status.Source source : status.sources()) {
      value.apply(source).ifPresent(known -> sample(label("source", source.name()), known));
    }
  }

  private void begin(String name, String type, String help) {
    family = name;
    text.append(Metrics.heading(name, help, type));
  }

  private void sample(String labels, Object value) {
    text.append(family).append(labels).append(' ').append(value).append('\n');
  }

  private static String label(String name, String value) {
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return "{" + name + "=\"" + escaped + "\"}";
  }

  private static BigDecimal seconds(long millis) {
    return BigDecimal.valueOf(millis, 3);
  }
}
