package dev.consort.project.status;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.Download;
import dev.consort.project.Status;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stall;
import dev.consort.project.catalog.Stalls;
import dev.consort.project.catalog.State;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Works out how fresh each relation of one version is. */
public final class StatusReader {
  /** What users are told that the clock is called. */
  static final String CLOCK = "now()";

  private final Program program;
  private final State state;
  private final Map<String, LastRead> reads;

  StatusReader(Program program, State state, Map<String, LastRead> reads) {
    this.program = program;
    this.state = state;
    this.reads = reads;
  }

  public static Status status(Catalog catalog, Freshness freshness) {
    Program program = catalog.program();
    var reader =
        new StatusReader(program, catalog.state(), freshness.reads(catalog, program, Map.of()));
    return new Status(
        catalog.state().version(),
        reader.sources(),
        stalled(program, catalog.state()),
        freshness.health().now().fileFailure());
  }

  /** The sources, and then the results. Each comes after all that it reads. */
  public static List<Status.Stalled> stalled(Program program, State state) {
    if (state.stalls().isEmpty()) {
      return List.of();
    }
    Map<String, Status.Stalled> all = new LinkedHashMap<>();
    for (Relation source : program.relations()) {
      Stall stall = state.stalls().sources().get(source.node());
      if (stall != null) {
        all.put(source.name(), shown(source.name(), stall, "", stall));
      }
    }
    Stall clock = state.stalls().sources().get(Stalls.CLOCK);
    if (clock != null) {
      all.put(CLOCK, shown(CLOCK, clock, "", clock));
    }
    Map<String, Stall> stalled = state.stalls().nodes();
    Map<String, Node> nodes = program.nodes();
    for (Node node : nodes.values()) {
      Stall stall = stalled.get(node.name());
      // A hidden node stands for its relation only if the fault would otherwise not be shown.
      if (stall != null
          && (!node.isHidden() || (stall.hasCause() && !stalled.containsKey(node.owner())))) {
        // An outdated catalog has no definitions to follow.
        String origin =
            node instanceof Node.Source
                ? anyOrigin(stalled)
                : Stalls.origin(node.name(), stalled, nodes);
        String owner = nodes.getOrDefault(origin, node).owner();
        String name = nameOf(node.owner(), program);
        String waitsFor = owner.equals(node.owner()) ? "" : nameOf(owner, program);
        all.put(name, shown(name, stall, waitsFor, Objects.requireNonNull(stalled.get(origin))));
      }
    }
    return List.copyOf(all.values());
  }

  /** Those among some relations, and among the sources that they are made from. */
  public static List<Status.Stalled> stalledUnder(
      Collection<String> relations, Program program, State state) {
    if (state.stalls().isEmpty()) {
      return List.of();
    }
    Map<String, Node> nodes = program.nodes();
    Set<String> seen = new HashSet<>(relations);
    Set<String> concerned = new HashSet<>(relations);
    for (Deque<String> next = new ArrayDeque<>(seen); !next.isEmpty(); ) {
      Node node = Objects.requireNonNull(nodes.get(next.remove()));
      node.reads().stream().filter(seen::add).forEach(next::add);
      if (node instanceof Node.Source && state.stalls().sources().containsKey(node.owner())) {
        concerned.add(node.owner());
      } else if (node.role().kind() == NodeRole.Kind.CLOCK) {
        concerned.add(CLOCK);
      }
    }
    return stalled(program, state).stream()
        .filter(each -> concerned.contains(Relation.nodeOf(each.name())))
        .toList();
  }

  private static String anyOrigin(Map<String, Stall> stalled) {
    return stalled.entrySet().stream()
        .filter(each -> each.getValue().hasCause())
        .map(Map.Entry::getKey)
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  private static String nameOf(String node, Program program) {
    return program.relation(node).map(Relation::name).orElse(node);
  }

  private static Status.Stalled shown(String name, Stall stall, String waitsFor, Stall origin) {
    return new Status.Stalled(name, stall.version(), stall.since(), waitsFor, origin.cause());
  }

  private List<Status.Source> sources() {
    List<Status.Source> sources = new ArrayList<>();
    for (Relation source : program.relations()) {
      if (program.feed(source) instanceof SourceFeed.External feed) {
        LastRead read = reads.getOrDefault(source.node(), LastRead.NEVER);
        sources.add(
            new Status.Source(
                source.name(),
                kind(feed),
                state.stalls().sources().containsKey(source.node()),
                read.at().equals(Instant.EPOCH) ? null : read.at().truncatedTo(ChronoUnit.MILLIS),
                read.comparedInFull(),
                read.heldWalBytes() < 0 ? null : read.heldWalBytes(),
                read.notes()));
      }
    }
    return sources;
  }

  private static String kind(SourceFeed.External feed) {
    if (feed.kind() == SourceFeed.Kind.TABLE) {
      return "table";
    }
    return Download.isUrl(feed.location()) ? "url" : "file";
  }
}
