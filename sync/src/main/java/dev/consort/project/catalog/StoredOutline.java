package dev.consort.project.catalog;

import static dev.consort.project.catalog.StoredJson.object;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Type;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Network;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.engine.Transaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What every later release must know of a stored program besides its text: which tables there are,
 * and which of them hold rows that cannot be derived. It stands in for the lowered program when
 * that is of another {@link LoweringNumber}.
 *
 * @param nodes every node, with its types if it is a source
 */
record StoredOutline(
    String project,
    boolean storesProvenance,
    List<String> peers,
    List<Relation> relations,
    Map<String, SourceFeed> feeds,
    Map<String, List<Type>> nodes) {
  static final String KEY = "program/outline";

  static String json(Program program, boolean storesProvenance) {
    Map<String, Object> feeds = new LinkedHashMap<>();
    program.feeds().forEach((node, feed) -> feeds.put(node, tree(feed)));
    Map<String, Object> nodes = new LinkedHashMap<>();
    for (Node node : program.nodes().values()) {
      List<Type> types = node instanceof Node.Source ? node.types() : List.of();
      nodes.put(node.name(), types.stream().map(StoredForms::of).toList());
    }
    return StoredJson.write(
        object(
            "project",
            program.governance().self(),
            "storesProvenance",
            storesProvenance,
            "peers",
            program.governance().network().peers(),
            "relations",
            program.relations().stream().map(StoredForms::of).toList(),
            "feeds",
            feeds,
            "nodes",
            nodes));
  }

  static StoredOutline in(Transaction transaction) {
    String stored = transaction.entry(KEY);
    return stored.isEmpty()
        ? StoredJson.read(transaction.entry(Catalogs.PROGRAM_KEY), StoredOutline::ofFormatOne)
        : StoredJson.read(stored, StoredOutline::of);
  }

  private static StoredOutline of(StoredJson json) {
    return new StoredOutline(
        json.text("project"),
        json.get("storesProvenance").flag(),
        json.get("peers").list(StoredJson::text),
        json.get("relations").list(StoredForms::relation),
        json.get("feeds").map(StoredOutline::feed),
        json.get("nodes").map(types -> types.list(StoredForms::type)));
  }

  /** Format 1 has only the lowered program, of which this reads no definition. */
  private static StoredOutline ofFormatOne(StoredJson lowered) {
    Map<String, List<Type>> nodes = new LinkedHashMap<>();
    for (StoredJson stratum : lowered.get("strata").list(each -> each)) {
      for (StoredJson node :
          stratum.has("node")
              ? List.of(stratum.get("node"))
              : stratum.get("nodes").list(each -> each)) {
        nodes.put(
            node.text("name"),
            node.has("input") ? List.of() : node.get("types").list(StoredForms::type));
      }
    }
    return new StoredOutline(
        lowered.get("governance").text("self"),
        nodes.keySet().stream().anyMatch(name -> name.contains("#rule")),
        lowered.get("governance").get("network").get("peers").list(StoredJson::text),
        lowered.get("relations").list(StoredForms::relation),
        lowered.get("feeds").map(StoredOutline::feed),
        nodes);
  }

  /**
   * A program with these tables and no definitions, so that any real one is an edit of every
   * derived node. A hidden one has no columns here, so that nothing reads its old table.
   */
  Program program() {
    Map<String, List<Type>> shown = new HashMap<>();
    relations.forEach(relation -> shown.put(relation.node(), relation.storedTypes()));
    List<Stratum> strata = new ArrayList<>();
    nodes.forEach(
        (name, types) -> {
          NodeRole role = shown.containsKey(name) ? NodeRole.NAMED : NodeRole.RESULT;
          strata.add(
              new Stratum.Single(new Node.Source(name, role, shown.getOrDefault(name, types))));
        });
    return new Program(
        strata,
        relations,
        feeds,
        List.of(),
        Governance.withoutPolicies(project, Map.of(), new Network(peers, List.of())));
  }

  private static Object tree(SourceFeed feed) {
    if (feed instanceof SourceFeed.External from) {
      List<?> options =
          from.options().stream()
              .map(
                  each ->
                      object(
                          "name",
                          each.name(),
                          "value",
                          each.value(),
                          "place",
                          StoredForms.of(each.place())))
              .toList();
      return object(
          "@", "External",
          "kind", from.kind().name(),
          "location", from.location(),
          "selectors", from.selectors(),
          "options", options,
          "place", StoredForms.of(from.place()));
    }
    return object(
        "@",
        feed instanceof SourceFeed.Kept
            ? "Kept"
            : feed instanceof SourceFeed.Written ? "Written" : "Published");
  }

  private static SourceFeed feed(StoredJson json) {
    return switch (json.text("@")) {
      case "Kept" -> new SourceFeed.Kept();
      case "Written" -> new SourceFeed.Written();
      case "Published" -> new SourceFeed.Published();
      default ->
          new SourceFeed.External(
              SourceFeed.Kind.valueOf(json.text("kind")),
              json.text("location"),
              json.get("selectors").list(StoredJson::text),
              json.get("options").list(StoredOutline::option),
              StoredForms.place(json.get("place")));
    };
  }

  private static SourceFeed.Option option(StoredJson json) {
    return new SourceFeed.Option(
        json.text("name"), json.text("value"), StoredForms.place(json.get("place")));
  }
}
