package dev.consort.project.status;

import dev.consort.algebra.errors.Problem;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stall;
import dev.consort.project.catalog.State;
import dev.consort.project.catalog.StoredJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The versions through which relations were stalled. Such a version cannot be derived from its
 * sources alone, so whoever goes back to it must know.
 */
public final class PastStalls {
  private static final String KEY = "status/ended";
  private static final int KEPT = 1000;

  /** A relation kept the rows of one version in all that came after it and before {@code until}. */
  private record Span(String node, long version, long until, Instant since) {
    Object tree() {
      return StoredJson.object(
          "node", node, "version", version, "until", until, "since", since.toString());
    }

    static Span of(StoredJson json) {
      return new Span(
          json.text("node"),
          json.number("version"),
          json.number("until"),
          Instant.parse(json.text("since")));
    }
  }

  private final List<Span> spans;

  /** Those up to the catalog's version. */
  public PastStalls(Catalog latest) {
    spans = new ArrayList<>(ended(latest));
    spans.addAll(current(latest, Long.MAX_VALUE));
  }

  /** Records the stalls that end with the next state. */
  public static void recordEnded(Catalog catalog, State next) {
    List<Span> ending =
        current(catalog, next.version()).stream()
            .filter(span -> !next.stalls().nodes().containsKey(span.node()))
            .toList();
    if (!ending.isEmpty()) {
      List<Span> all = Stream.concat(ended(catalog).stream(), ending.stream()).toList();
      // Those that ended together stay together, so that none is known without its readers.
      long earliest = all.get(Math.max(0, all.size() - KEPT)).until();
      catalog.recordEntry(
          KEY,
          StoredJson.write(
              all.stream().filter(span -> span.until() >= earliest).map(Span::tree).toList()));
    }
  }

  /** The relations that were stalled in a version, by their nodes. Their causes are not kept. */
  public Map<String, Stall> at(long version) {
    List<Problem> cause =
        List.of(
            Problem.of(
                Problem.Category.EVALUATION, "it could not be computed in version " + version));
    Map<String, Stall> stalled = new TreeMap<>();
    for (Span span : spans) {
      if (span.version() < version && version < span.until()) {
        stalled.put(
            span.node(), new Stall(span.version(), span.since(), span.since(), cause, true));
      }
    }
    return stalled;
  }

  private static List<Span> ended(Catalog catalog) {
    String json = catalog.transaction().entry(KEY);
    return json.isEmpty() ? List.of() : StoredJson.read(json, all -> all.list(Span::of));
  }

  private static List<Span> current(Catalog catalog, long until) {
    return catalog.state().stalls().nodes().entrySet().stream()
        .filter(each -> catalog.program().relation(each.getKey()).isPresent())
        .map(
            each ->
                new Span(each.getKey(), each.getValue().version(), until, each.getValue().since()))
        .toList();
  }
}
