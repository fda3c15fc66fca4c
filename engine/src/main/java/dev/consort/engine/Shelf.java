package dev.consort.engine;

import dev.consort.algebra.Table;
import java.util.List;

/**
 * Where readers leave rows for later readers. It is no part of any version, and writers neither
 * wait for it nor know of it. An item's rows never change, but anyone may remove it at any time.
 */
public interface Shelf {
  /**
   * Some saved rows.
   *
   * @param note what they are, or the empty text for what a crash left
   */
  record Item(String name, String note, long bytes) {}

  /** The items that this user may read. Call it before all else. */
  List<Item> items();

  boolean mayChange();

  /** Makes a node's rows, for this transaction alone, start as an item's, and counts them. */
  long borrow(String name, Table rows);

  Item put(Table rows, String note);

  /** Replaces an item's note, unless someone else is at it. */
  void annotate(String name, String note);

  /** Returns false if the item is in use, and so stays. */
  boolean remove(String name);

  /** Makes the changes last. The transaction can then only be closed. */
  void commit();
}
