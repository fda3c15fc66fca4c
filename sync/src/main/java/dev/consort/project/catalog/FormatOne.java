package dev.consort.project.catalog;

import dev.consort.engine.Transaction;
import dev.consort.planner.Statistics;
import dev.consort.planner.costs.Pace;
import dev.consort.project.Version;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the state and the log of a database of format 1. It kept every node in the state's one
 * entry, and each version's timing under a key of its own.
 */
final class FormatOne {
  private static final String TIMING = "timing/";

  private FormatOne() {}

  static NodeStates nodes(StoredJson state) {
    long version = state.number("version");
    Map<String, Pace> paces =
        state
            .get("paces")
            .map(pace -> new Pace(pace.get("building").real(), pace.get("maintaining").real()));
    Map<String, Stamp> stamps =
        state.get("stamps").map(stamp -> new Stamp(stamp.number("before"), stamp.number("now")));
    Map<String, NodeState> nodes = new LinkedHashMap<>();
    state
        .get("statistics")
        .map(
            each ->
                new Statistics(each.number("rows"), each.get("nullable").list(StoredJson::flag)))
        .forEach(
            (node, statistics) ->
                nodes.put(
                    node,
                    new NodeState(
                        statistics,
                        paces.getOrDefault(node, Pace.UNKNOWN),
                        // Hidden nodes had no stamps.
                        stamps.getOrDefault(node, new Stamp(version, version)))));
    return NodeStates.of(nodes);
  }

  /** Oldest first. */
  static List<Version> log(Transaction transaction) {
    Map<Long, Version.Timing> timings = new HashMap<>();
    for (String text : transaction.entries(TIMING).values()) {
      Map.Entry<Long, Version.Timing> timed = StoredJson.read(text, FormatOne::timed);
      timings.put(timed.getKey(), timed.getValue());
    }
    return LogRing.all(
        transaction,
        json ->
            new Version(
                json.number("number"),
                json.text("time"),
                json.text("command"),
                json.get("relations").list(StoredForms::report),
                timings.get(json.number("number"))));
  }

  /** Adds the entries that put the log into the present format. */
  static void migrateLog(Transaction transaction, Map<String, String> entries) {
    transaction.entries(TIMING).keySet().forEach(key -> entries.put(key, ""));
    log(transaction).forEach(version -> LogRing.write(version, entries));
  }

  private static Map.Entry<Long, Version.Timing> timed(StoredJson json) {
    StoredJson timing = json.get("timing");
    return Map.entry(
        json.number("number"),
        new Version.Timing(timing.number("computeMillis"), timing.number("recomputeMillis")));
  }
}
