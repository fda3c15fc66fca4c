package dev.consort.project.pool;

import dev.consort.algebra.Table;
import dev.consort.engine.Shelf;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The pool as one transaction sees it: the entries that are up to date or can be brought so. It
 * changes in memory, and {@link #settle} makes the shelf agree.
 */
final class Contents {
  /** Every query reads every note. */
  private static final int MOST_ENTRIES = 64;

  private final Shelf shelf;
  private final long capacity;
  private final PendingChanges history;
  private final Map<String, Slot<Entry>> entries = new LinkedHashMap<>();
  private final Set<String> shelved = new TreeSet<>();
  private final Set<String> stalled;
  private final long clock;

  /** Items of the names in {@code distrusted} are left out, and so will be removed. */
  Contents(Catalog catalog, long capacity, Set<String> distrusted) {
    this.shelf = catalog.transaction().shelf();
    this.capacity = capacity;
    this.stalled = catalog.state().stalls().nodes().keySet();
    this.history = new PendingChanges(catalog);
    List<Slot<Entry>> found = new ArrayList<>();
    for (Shelf.Item item : capacity == 0 ? List.<Shelf.Item>of() : shelf.items()) {
      shelved.add(item.name());
      Note note = distrusted.contains(item.name()) ? null : Note.parse(item.note()).orElse(null);
      if (note instanceof Difference change) {
        history.add(change, item);
      } else if (note instanceof Entry entry
          && Catalogs.suits(entry.platform(), catalog.transaction())
          && !readsStalled(entry)) {
        found.add(new Slot<>(entry, Table.rows(entry.node().name()), item));
      }
    }
    this.clock = 1 + found.stream().mapToLong(slot -> slot.note().lastUse()).max().orElse(0);
    found.stream()
        .filter(slot -> history.since(slot.note()).isPresent())
        .sorted(Comparator.comparingInt(slot -> behind(slot.note())))
        .forEach(slot -> entries.putIfAbsent(slot.note().node().name(), slot));
  }

  PendingChanges history() {
    return history;
  }

  long clock() {
    return clock;
  }

  /** Whether a result of about this size could be kept without displacing most of the others. */
  boolean hasRoomFor(double bytes) {
    return capacity > 0 && bytes <= capacity / 2.0 && shelf.mayChange();
  }

  Optional<Slot<Entry>> find(String node) {
    return Optional.ofNullable(entries.get(node));
  }

  /** Those that should save the most time come first. */
  List<Entry> entries() {
    return entries.values().stream()
        .map(Slot::note)
        .sorted(Comparator.comparingDouble(entry -> -entry.saving(clock)))
        .toList();
  }

  /** How many changes an entry has yet to take in. */
  int behind(Entry entry) {
    return history.since(entry).orElseThrow().size();
  }

  /** Takes in rows that the transaction holds under the entry's name, in place of any older. */
  void admit(Entry entry) {
    if (!readsStalled(entry)) {
      entries.put(entry.node().name(), new Slot<>(entry, Table.rows(entry.node().name())));
    }
  }

  void drop(Entry entry) {
    entries.remove(entry.node().name());
  }

  /** The items whose rows have been read. */
  Set<String> fetched() {
    return names(
        Stream.<Slot<?>>concat(entries.values().stream(), history.all().stream())
            .filter(Slot::isAtHand)
            .toList());
  }

  /** Saves what is new, evicts what saves least per byte, and removes all that nothing needs. */
  void settle() {
    if (capacity == 0 || !shelf.mayChange()) {
      return;
    }
    for (Slot<?> slot : needed()) {
      slot.save(shelf);
      shelved.add(slot.name());
    }
    while (entries.size() > MOST_ENTRIES
        || needed().stream().mapToLong(Slot::bytes).sum() > capacity) {
      drop(
          entries.values().stream()
              .min(Comparator.comparingDouble(this::worth))
              .orElseThrow()
              .note());
    }
    shelved.removeAll(names(needed()));
    shelved.forEach(shelf::remove);
    shelf.commit();
  }

  private boolean readsStalled(Entry entry) {
    return !Collections.disjoint(entry.stamps().keySet(), stalled);
  }

  /** An entry that could never fit goes first, rather than after all the others. */
  private double worth(Slot<Entry> slot) {
    return slot.bytes() > capacity ? -1 : slot.note().saving(clock) / (double) slot.bytes();
  }

  private Set<Slot<?>> needed() {
    Set<Slot<?>> needed = new LinkedHashSet<>(entries.values());
    entries.values().forEach(slot -> needed.addAll(history.since(slot.note()).orElseThrow()));
    return needed;
  }

  private static Set<String> names(Collection<Slot<?>> slots) {
    Set<String> names = new TreeSet<>();
    slots.forEach(slot -> names.add(slot.name()));
    return names;
  }
}
