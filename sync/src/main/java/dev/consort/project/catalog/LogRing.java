package dev.consort.project.catalog;

import dev.consort.algebra.plan.Method;
import dev.consort.engine.Transaction;
import dev.consort.project.RelationReport;
import dev.consort.project.Version;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The log's entries in the catalog. They form a ring, so that the database stays level under
 * endless small changes. Every version writes one, so it is terse:
 *
 * <pre>
 * log/7   [7, time, command, [[relation, strategy, rows, inserted, deleted], ...], [timing], author]
 * </pre>
 */
final class LogRing {
  private static final int VERSIONS = 10_000;
  private static final String ENTRY = "log/";

  private LogRing() {}

  /** Oldest first. */
  static List<Version> all(Transaction transaction) {
    return all(transaction, LogRing::version);
  }

  static List<Version> all(
      Transaction transaction, java.util.function.Function<StoredJson, Version> reader) {
    return transaction.entries(ENTRY).values().stream()
        .map(text -> StoredJson.read(text, reader))
        .sorted(Comparator.comparingLong(Version::number))
        .toList();
  }

  /** One of the latest versions. */
  static Version get(long number, Transaction transaction) {
    return StoredJson.read(transaction.entry(key(number)), LogRing::version);
  }

  static void write(Version version, Map<String, String> entries) {
    List<Object> relations = new ArrayList<>();
    for (RelationReport each : version.relations()) {
      relations.add(
          List.of(
              each.name(), each.strategy().name(), each.rows(), each.inserted(), each.deleted()));
    }
    Version.Timing timing = version.timing();
    List<Long> millis =
        timing == null ? List.of() : List.of(timing.computeMillis(), timing.recomputeMillis());
    entries.put(
        key(version.number()),
        StoredJson.write(
            List.of(
                version.number(),
                version.time(),
                version.command(),
                relations,
                millis,
                version.author())));
  }

  private static Version version(StoredJson json) {
    List<StoredJson> fields = json.list(field -> field);
    List<Long> millis = fields.get(4).list(StoredJson::number);
    return new Version(
        fields.get(0).number(),
        fields.get(1).text(),
        fields.get(2).text(),
        fields.get(3).list(LogRing::report),
        millis.isEmpty() ? null : new Version.Timing(millis.get(0), millis.get(1)),
        fields.size() > 5 ? fields.get(5).text() : "");
  }

  private static RelationReport report(StoredJson json) {
    List<StoredJson> fields = json.list(field -> field);
    return new RelationReport(
        fields.get(0).text(),
        Method.valueOf(fields.get(1).text()),
        fields.get(2).number(),
        fields.get(3).number(),
        fields.get(4).number());
  }

  private static String key(long number) {
    return ENTRY + number % VERSIONS;
  }
}
