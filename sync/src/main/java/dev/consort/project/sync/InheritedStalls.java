package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Status;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stall;
import dev.consort.project.catalog.StoredTables;
import dev.consort.project.status.StatusReader;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Gives an update results that were stalled elsewhere: in a database that is being copied, or in an
 * earlier version. They cannot be derived, so their rows are loaded as a source's are. Their hidden
 * nodes are not, since catching up rebuilds those.
 */
final class InheritedStalls {
  private final Update update;
  private final Map<String, Stall> relations;
  private final Map<String, Stall> held = new HashMap<>();

  private InheritedStalls(Update update, Map<String, Stall> relations) {
    this.update = update;
    this.relations = relations;
  }

  /** The stalled relations of a version, by their nodes, each with the cause that it waits for. */
  static Map<String, Stall> of(Catalog catalog) {
    Map<String, Stall> nodes = catalog.state().stalls().nodes();
    Map<String, Stall> relations = new TreeMap<>();
    for (Status.Stalled each : StatusReader.stalled(catalog.program(), catalog.state())) {
      Stall stall = nodes.get(Relation.nodeOf(each.name()));
      if (stall != null) {
        // An outdated catalog cannot tell which of them only wait.
        boolean fails = each.waitsFor().isEmpty() || catalog.isOutdated();
        relations.put(Relation.nodeOf(each.name()), stall.with(each.cause(), fails));
      }
    }
    return relations;
  }

  /**
   * Call it before the sources' changes are stored.
   *
   * @param relations by their nodes. Those that are {@link Stall#isBehind} are taken to be the ones
   *     that fail, whose hidden nodes are then not built either
   */
  static void load(Update update, Map<String, Stall> relations, StoredTables rows) {
    if (!relations.isEmpty()) {
      new InheritedStalls(update, relations).load(rows);
    }
  }

  private void load(StoredTables rows) {
    Set<String> needed = neededByTheRest();
    for (Stratum stratum : update.program().strata()) {
      Optional<Stall> waiting =
          stratum.reads().stream().map(held::get).filter(Objects::nonNull).findFirst();
      Optional<Stall> own =
          stratum.nodes().stream()
              .filter(node -> !(node instanceof Node.Source) && !needed.contains(node.name()))
              .filter(node -> !node.isHidden() || waiting.isPresent() || fails(node.owner()))
              .map(node -> relations.get(node.owner()))
              .filter(Objects::nonNull)
              .findFirst();
      own.or(() -> waiting)
          .map(stall -> stall.with(waiting.isPresent() ? List.of() : stall.cause(), true))
          .ifPresent(stall -> stratum.nodes().forEach(node -> hold(node, stall, rows)));
    }
    update.stalled().inherit(held);
  }

  private boolean fails(String relation) {
    Stall stall = relations.get(relation);
    return stall != null && stall.isBehind();
  }

  /** The nodes of the relations that are up to date, and all that those read. */
  private Set<String> neededByTheRest() {
    Set<String> needed = new HashSet<>();
    update.program().relations().stream()
        .map(Relation::node)
        .filter(node -> !relations.containsKey(node))
        .forEach(needed::add);
    for (Deque<String> next = new ArrayDeque<>(needed); !next.isEmpty(); ) {
      update.node(next.remove()).reads().stream().filter(needed::add).forEach(next::add);
    }
    return needed;
  }

  private void hold(Node node, Stall stall, StoredTables rows) {
    held.put(node.name(), stall);
    Stall present = update.stalled().held().get(node.name());
    boolean isInPlace =
        node.isHidden() || (present != null && present.version() == stall.version());
    if (isInPlace && update.situation().keepsShape(node)) {
      return;
    }
    List<Type> types = node.types();
    Table fresh = Table.fresh(node.name());
    update.compute(fresh, Query.copies(types, List.of()));
    if (!node.isHidden()) {
      List<Type> shown = update.program().relation(node.name()).orElseThrow().storedTypes();
      update
          .transaction()
          .load(
              fresh,
              types,
              sink ->
                  rows.read(
                      node.name(), shown, row -> sink.accept(Arrays.copyOf(row, types.size()))));
    }
    update.sources().replace(node, Collections.nCopies(types.size(), true), "it was stalled");
  }
}
