package dev.consort.project.catalog;

import dev.consort.engine.Transaction;
import dev.consort.planner.Statistics;
import dev.consort.planner.costs.Pace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@link State} in the catalog: a short head, which no two versions share, and an entry for each
 * node. So a version stores only the nodes that it touched, and the head alone tells whether a
 * state that is already in memory is the database's.
 *
 * <pre>
 * state/current   {"version":7,"mark":-412,"previousMark":96,"changed":["edge"],...}
 * nodes/edge      1200 01 96 -412 1.5 0.0      rows, columns with nulls, stamp, any pace
 * </pre>
 */
final class StateEntries {
  /** Every format has this key, so that no release takes a newer database for an empty one. */
  static final String HEAD = "state/current";

  static final String NODE = "nodes/";

  private StateEntries() {}

  static State read(String head, Transaction transaction) {
    Map<String, String> nodes = transaction.entries(NODE);
    return StoredJson.read(head, json -> read(json, nodes));
  }

  /** Adds the entries that turn one state into the next, and gives the new head. */
  static String write(State last, State next, Map<String, String> entries) {
    NodeStates stored = last.isFormatOne() ? State.INITIAL.nodes() : last.nodes();
    next.nodes()
        .forEachDifference(
            stored, (node, state) -> entries.put(NODE + node, state == null ? "" : text(state)));
    State.Footprint footprint = next.footprint();
    List<Object> retired = new ArrayList<>();
    footprint.retired().forEach(relation -> retired.add(StoredForms.of(relation)));
    Map<String, Object> fields =
        StoredJson.object(
            "version", next.version(),
            "mark", next.mark(),
            "previousMark", next.previousMark(),
            "programDigest", next.programDigest(),
            "openConflicts", next.openConflicts(),
            "changed", footprint.changed(),
            "created", footprint.created(),
            "retired", retired,
            "renamed", footprint.renamed());
    if (!next.stalls().isEmpty()) {
      fields.put("stalls", next.stalls().tree());
    }
    String head = StoredJson.write(fields);
    entries.put(HEAD, head);
    return head;
  }

  private static State read(StoredJson head, Map<String, String> entries) {
    long version = head.number("version");
    String digest = head.text("programDigest");
    var footprint =
        new State.Footprint(
            head.get("changed").list(StoredJson::text),
            head.get("created").list(StoredJson::text),
            head.get("retired").list(StoredForms::relation),
            head.get("renamed").map(StoredJson::text));
    if (!head.has("mark")) {
      return new State(version, 0, 0, digest, 0, footprint, FormatOne.nodes(head), Stalls.NONE);
    }
    Map<String, NodeState> nodes = new LinkedHashMap<>();
    entries.forEach((key, text) -> nodes.put(key.substring(NODE.length()), node(text)));
    return new State(
        version,
        head.number("mark"),
        head.number("previousMark"),
        digest,
        head.number("openConflicts"),
        footprint,
        NodeStates.of(nodes),
        head.has("stalls") ? Stalls.of(head.get("stalls")) : Stalls.NONE);
  }

  private static String text(NodeState state) {
    StringBuilder text = new StringBuilder(96).append(state.statistics().rows()).append(' ');
    state.statistics().nullable().forEach(holdsNull -> text.append(holdsNull ? '1' : '0'));
    text.append(' ').append(state.stamp().before()).append(' ').append(state.stamp().now());
    if (!state.pace().equals(Pace.UNKNOWN)) {
      text.append(' ')
          .append(state.pace().building())
          .append(' ')
          .append(state.pace().maintaining());
    }
    return text.toString();
  }

  private static NodeState node(String text) {
    String[] fields = text.split(" ", -1);
    List<Boolean> nullable = new ArrayList<>();
    for (int column = 0; column < fields[1].length(); column++) {
      nullable.add(fields[1].charAt(column) == '1');
    }
    return new NodeState(
        new Statistics(Long.parseLong(fields[0]), List.copyOf(nullable)),
        fields.length == 4
            ? Pace.UNKNOWN
            : new Pace(Double.parseDouble(fields[4]), Double.parseDouble(fields[5])),
        new Stamp(Long.parseLong(fields[2]), Long.parseLong(fields[3])));
  }
}
