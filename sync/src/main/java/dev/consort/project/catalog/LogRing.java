package dev.consort.project.catalog;

import dev.consort.engine.Transaction;
import dev.consort.project.RelationReport;
import dev.consort.project.Version;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The log's entries in the catalog. They form a ring, so that the database stays level under
 * endless small changes. A timing has a key of its own, since the format has entries without one.
 */
final class LogRing {
  private static final int VERSIONS = 10_000;
  private static final String ENTRY = "log/";
  private static final String TIMING = "timing/";

  private record Entry(long number, String time, String command, List<RelationReport> relations) {}

  private record Timed(long number, Version.Timing timing) {}

  private LogRing() {}

  /** Oldest first. */
  static List<Version> all(Transaction transaction) {
    return startingWith("", transaction);
  }

  static Optional<Version> find(long number, Transaction transaction) {
    return startingWith(slot(number), transaction).stream()
        .filter(version -> version.number() == number)
        .findFirst();
  }

  /** What to store for a version, by key. */
  static Map<String, String> entries(Version version) {
    long number = version.number();
    Version.Timing timing = version.timing();
    return Map.of(
        ENTRY + slot(number),
        RecordJson.write(new Entry(number, version.time(), version.command(), version.relations())),
        TIMING + slot(number),
        timing == null ? "" : RecordJson.write(new Timed(number, timing)));
  }

  private static List<Version> startingWith(String slot, Transaction transaction) {
    Map<Long, Version.Timing> timings =
        transaction.entries(TIMING + slot).values().stream()
            .map(json -> RecordJson.read(json, Timed.class))
            .collect(Collectors.toMap(Timed::number, Timed::timing));
    return transaction.entries(ENTRY + slot).values().stream()
        .map(json -> RecordJson.read(json, Entry.class))
        .sorted(Comparator.comparingLong(Entry::number))
        .map(
            entry ->
                new Version(
                    entry.number(),
                    entry.time(),
                    entry.command(),
                    entry.relations(),
                    timings.get(entry.number())))
        .toList();
  }

  private static String slot(long number) {
    return String.valueOf(number % VERSIONS);
  }
}
