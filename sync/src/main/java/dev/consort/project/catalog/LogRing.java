package dev.consort.project.catalog;

import dev.consort.algebra.plan.Method;
import dev.consort.engine.Transaction;
import dev.consort.project.DefinitionEdit;
import dev.consort.project.Plan;
import dev.consort.project.RelationReport;
import dev.consort.project.Revision;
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
 * log/7   [7, time, command, [[relation, strategy, rows, inserted, deleted], ...], [timing], author, any revision]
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
    List<Object> fields =
        new ArrayList<>(
            List.of(
                version.number(),
                version.time(),
                version.command(),
                relations,
                millis,
                version.author()));
    if (!version.revision().isEmpty()) {
      fields.add(tree(version.revision()));
    }
    entries.put(key(version.number()), StoredJson.write(fields));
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
        fields.size() > 5 ? fields.get(5).text() : "",
        fields.size() > 6 ? revision(fields.get(6)) : Revision.NONE);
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

  /** Adds the entries that leave the log without decisions, which spell out their rows. */
  static void forgetDecisions(Transaction transaction, Map<String, String> entries) {
    for (Version entry : all(transaction)) {
      Revision revision = entry.revision();
      if (!revision.decisions().isEmpty()) {
        Revision left = new Revision(revision.definitions(), List.of(), revision.publications());
        write(
            new Version(
                entry.number(),
                entry.time(),
                entry.command(),
                entry.relations(),
                entry.timing(),
                entry.author(),
                left),
            entries);
      }
    }
  }

  private static Object tree(Revision revision) {
    return StoredJson.object(
        "definitions",
            revision.definitions().stream()
                .map(each -> StoredJson.object("name", each.name(), "edit", each.edit().name()))
                .toList(),
        "decisions",
            revision.decisions().stream()
                .map(
                    each ->
                        StoredJson.object(
                            "relation",
                            each.relation(),
                            "added",
                            each.isAdded(),
                            "text",
                            each.text()))
                .toList(),
        "publications",
            revision.publications().stream()
                .map(
                    each ->
                        StoredJson.object(
                            "peer", each.peer(), "before", each.before(), "after", each.after()))
                .toList());
  }

  private static Revision revision(StoredJson json) {
    return new Revision(
        json.get("definitions")
            .list(
                each ->
                    new DefinitionEdit(
                        each.text("name"),
                        Plan.Edit.valueOf(each.text("edit")),
                        List.of(),
                        List.of())),
        json.get("decisions")
            .list(
                each ->
                    new Revision.Decided(
                        each.text("relation"), each.get("added").flag(), each.text("text"))),
        json.get("publications")
            .list(
                each ->
                    new Revision.Taken(
                        each.text("peer"), each.number("before"), each.number("after"))));
  }

  private static String key(long number) {
    return ENTRY + number % VERSIONS;
  }
}
