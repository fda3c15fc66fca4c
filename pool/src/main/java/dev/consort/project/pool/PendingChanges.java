package dev.consort.project.pool;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.engine.Shelf;
import dev.consort.engine.Transaction;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stamp;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The changes that lead from entries' stamps to the present ones. The database holds those of its
 * last version, and the shelf those before it that some entry has yet to take in.
 */
final class PendingChanges {
  /** Past this share of a relation, taking its changes in is no cheaper than starting again. */
  private static final double LARGEST_SHARE = 0.1;

  private static final int ALWAYS_SMALL = 1000;

  private record Start(String relation, long stamp) {}

  private final Catalog catalog;
  private final Transaction transaction;
  private final Map<Start, Slot<Difference>> changes = new LinkedHashMap<>();

  PendingChanges(Catalog catalog) {
    this.catalog = catalog;
    this.transaction = catalog.transaction();
  }

  void add(Difference change, Shelf.Item item) {
    changes.put(
        new Start(change.relation(), change.before()), new Slot<>(change, copyOf(change), item));
  }

  Collection<Slot<Difference>> all() {
    return changes.values();
  }

  /** All that an entry has yet to take in, or nothing if it can never be up to date again. */
  Optional<List<Slot<Difference>>> since(Entry entry) {
    List<Slot<Difference>> all = new ArrayList<>();
    for (Map.Entry<String, Long> input : entry.stamps().entrySet()) {
      Optional<List<Slot<Difference>>> path =
          since(input.getKey(), input.getValue(), entry.patience());
      if (path.isEmpty()) {
        return path;
      }
      all.addAll(path.get());
    }
    return Optional.of(all);
  }

  private Optional<List<Slot<Difference>>> since(String relation, long from, int most) {
    Stamp stamp = catalog.state().stamps().get(relation);
    if (stamp == null) {
      return Optional.empty();
    }
    long size = Objects.requireNonNull(catalog.state().statistics().get(relation)).rows();
    List<Slot<Difference>> path = new ArrayList<>();
    long rows = 0;
    for (long at = from; at != stamp.now(); ) {
      Slot<Difference> next = path.size() < most ? after(relation, at, stamp) : null;
      if (next == null) {
        return Optional.empty();
      }
      path.add(next);
      rows += next.note().rows();
      at = next.note().after();
    }
    return rows <= Math.max(ALWAYS_SMALL, LARGEST_SHARE * (double) size)
        ? Optional.of(path)
        : Optional.empty();
  }

  private @Nullable Slot<Difference> after(String relation, long from, Stamp stamp) {
    Start start = new Start(relation, from);
    if (!changes.containsKey(start)
        && from == stamp.before()
        && catalog.state().changed().contains(relation)) {
      Table last = Table.change(relation);
      var change = new Difference(relation, from, stamp.now(), transaction.count(last));
      changes.put(start, new Slot<>(change, last));
    }
    return changes.get(start);
  }

  /** Makes the sum of an entry's changes of one relation that relation's change, for a planner. */
  Delta replay(String relation, Entry entry) {
    long from = Objects.requireNonNull(entry.stamps().get(relation));
    List<Type> types = catalog.program().relation(relation).orElseThrow().storedTypes();
    List<Term> terms = new ArrayList<>();
    for (Slot<Difference> change : since(relation, from, entry.patience()).orElseThrow()) {
      terms.add(Term.copying(Atom.weighted(outOfTheWay(change, types)), types));
    }
    if (terms.isEmpty()) {
      return Delta.NONE;
    }
    transaction.run(List.of(new Step.Compute(Table.change(relation), Query.net(types, terms))));
    return transaction.measure(Table.change(relation));
  }

  /** The last version's change is copied, since a sum is about to hide it. */
  private Table outOfTheWay(Slot<Difference> slot, List<Type> types) {
    Difference change = slot.note();
    Table table = slot.fetch(transaction, change.rows());
    if (!table.equals(copyOf(change))) {
      transaction.run(List.of(new Step.Compute(copyOf(change), Query.talliedRowsOf(table, types))));
      changes.put(
          new Start(change.relation(), change.before()), new Slot<>(change, copyOf(change)));
    }
    return copyOf(change);
  }

  private static Table copyOf(Difference change) {
    return Table.rows("#" + Long.toHexString(change.before()) + "_" + change.relation());
  }
}
