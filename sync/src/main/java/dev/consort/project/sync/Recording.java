package dev.consort.project.sync;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Statistics;
import dev.consort.project.Revision;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.history.HistoryStore;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.history.Revisions;
import dev.consort.project.history.SourceDelta;
import dev.consort.project.history.TextPatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps what it will take to get back from an update's version to the one before. */
final class Recording {
  /** A source whose table goes on, perhaps under another key. */
  private record Continued(String source, String heir, Node node) {}

  private final Update update;
  private final Map<String, List<@Nullable Object[]>> atHand = new HashMap<>();
  private final Map<String, String> copies = new HashMap<>();
  private final List<SourceDelta> deltas = new ArrayList<>();
  private final List<Continued> continued = new ArrayList<>();
  private @Nullable HistoryStore store;

  Recording(Update update) {
    this.update = update;
  }

  /**
   * Spares a small write the reading back of its change. Each row has its weight after its values.
   */
  void knows(Node source, List<@Nullable Object[]> rows) {
    atHand.put(source.name(), rows);
  }

  /** Spares an edit the comparison of a source's rows with their copy in another node. */
  void knowsCopy(String original, String copy) {
    copies.put(original, copy);
  }

  /** Call it when an edit has loaded its sources, and has yet to move or drop any table. */
  void beforeEdit() {
    if (limits().isEmpty()) {
      return;
    }
    Program before = update.catalog().program();
    Map<String, Node> oldNodes = before.nodes();
    Map<String, String> keys = update.outline().sourceKeys();
    Map<String, Node> left = new TreeMap<>();
    ProgramContext.sources(before)
        .forEach(
            (source, name) -> {
              String now = update.renaming().newName(name);
              if (keys.containsKey(now) && update.situation().keepsShape(update.node(now))) {
                continued.add(new Continued(source, keys.get(now), update.node(now)));
              } else {
                left.put(source, Objects.requireNonNull(oldNodes.get(name)));
              }
            });
    Map<String, String> unclaimed = ProgramContext.sources(update.program());
    continued.forEach(each -> unclaimed.remove(each.heir()));
    Map<String, String> renamed = new HashMap<>();
    update
        .options()
        .rename()
        .forEach((old, now) -> renamed.put(Relation.nodeOf(old), Relation.nodeOf(now)));
    left.forEach(
        (source, old) ->
            keepLeft(source, old, unclaimed.remove(renamed.getOrDefault(source, source))));
  }

  /** Links the update's version with the one before. */
  void commit(long second) {
    if (limits().isEmpty()) {
      return;
    }
    if (!update.isProgramEdited()) {
      for (String node : update.situation().touched()) {
        String key = update.outline().sourceKeys().get(node);
        if (key != null) {
          continued.add(new Continued(key, key, update.node(node)));
        }
      }
    }
    continued.forEach(this::keepChange);
    Catalog catalog = update.catalog();
    boolean isTextNew = catalog.state().version() > 0 && changesText();
    store().add(update.state(), second, deltas, isTextNew ? patchesTo(catalog) : List.of());
  }

  /** The same for a copy of another database's version. The next write there applies the limits. */
  void commitCopy(Catalog original, long second) {
    new HistoryStore(update.catalog()).add(update.state(), second, List.of(), patchesTo(original));
  }

  /** For the log, which says this whatever history is kept. */
  Revision revision() {
    return changesText() ? Revisions.toCommit(update.catalog(), update.program()) : Revision.NONE;
  }

  private boolean changesText() {
    return update.isProgramEdited() || update.catalog().changesPulled();
  }

  private List<TextPatch> patchesTo(Catalog earlier) {
    return TextPatch.between(
        ProgramContext.of(earlier).texts(),
        ProgramContext.toCommit(update.catalog(), update.program()).texts());
  }

  private void keepChange(Continued source) {
    String node = source.node().name();
    List<Type> types = source.node().types();
    if (update.situation().hasChange(node)) {
      List<Boolean> nullable = update.situation().statistics(node).nullable();
      deltas.add(
          store()
              .keep(
                  source.source(),
                  source.heir(),
                  types,
                  nullable,
                  Table.change(node),
                  atHand.getOrDefault(node, List.of())));
    } else if (!source.source().equals(source.heir())) {
      deltas.add(SourceDelta.renamed(source.source(), source.heir(), types));
    }
  }

  /**
   * For a source that loses its table. If its rows were loaded into another, as its first decision
   * has them, only the difference is kept.
   */
  private void keepLeft(String source, Node old, @Nullable String successor) {
    List<Type> types = old.types();
    if (successor != null && successor.equals(copies.get(old.name()))) {
      deltas.add(SourceDelta.renamed(source, keyOf(successor), types));
      return;
    }
    List<Term> terms =
        new ArrayList<>(List.of(Term.copying(Atom.scan(old.name()), types).times(-1)));
    Statistics statistics =
        Objects.requireNonNull(update.catalog().state().statistics().get(old.name()));
    String heir = "";
    if (successor != null
        && update.sources().isReplaced(successor)
        && update.node(successor).types().equals(types)) {
      terms.add(Term.copying(Atom.scan(Table.fresh(successor)), types));
      statistics = statistics.admitting(update.situation().statistics(successor).nullable());
      heir = keyOf(successor);
    }
    Table change = new Table(old.name(), "lost");
    update.compute(change, Query.net(types, terms));
    deltas.add(store().keep(source, heir, types, statistics.nullable(), change, List.of()));
  }

  private String keyOf(String node) {
    return Objects.requireNonNull(update.outline().sourceKeys().get(node));
  }

  /** None for a write that is only rehearsed, or that is to keep no history. */
  private Optional<HistoryLimits> limits() {
    return update
        .catalog()
        .historyLimits()
        .filter(limits -> !HistoryStore.keepsNothing(update.catalog(), limits));
  }

  private HistoryStore store() {
    if (store == null) {
      store = new HistoryStore(update.catalog(), limits().orElseThrow());
    }
    return store;
  }
}
