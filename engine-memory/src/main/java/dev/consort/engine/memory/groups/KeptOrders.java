package dev.consort.engine.memory.groups;

import dev.consort.engine.memory.tables.TableRef;
import dev.consort.engine.memory.tables.TableSpace;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one node that are held in order. They are a cache of its input, and hold for as
 * long as every commit that changes that input passes its change through here.
 */
final class KeptOrders {
  private final Object definition;
  private final Map<List<@Nullable Object>, SortedBag[]> groups = new HashMap<>();
  private long updatedAt;
  private boolean hasReread;

  KeptOrders(Object definition) {
    this.definition = definition;
  }

  boolean isOf(Object other) {
    return definition == other || definition.equals(other);
  }

  /** The groups as they were before this transaction, which must bring them up to date. */
  Map<List<@Nullable Object>, SortedBag[]> toUpdate(Collection<TableRef> inputs, TableSpace space) {
    for (TableRef input : inputs) {
      if (input.changedAt() > updatedAt) {
        groups.clear();
      }
    }
    updatedAt = space.stamp();
    space.onRollBack(groups::clear);
    return groups;
  }

  /** False only the first time: a process that reads a group once would sort it for nothing. */
  boolean rereadsAgain() {
    boolean again = hasReread;
    hasReread = true;
    return again;
  }
}
