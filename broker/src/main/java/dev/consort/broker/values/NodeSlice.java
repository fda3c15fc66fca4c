package dev.consort.broker.values;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;

/** A sequence of nodes of the message, distinct and in document order, held as a slice of ids. */
public final class NodeSlice extends AbstractList<Item> implements RandomAccess {
  public static final NodeSlice EMPTY = new NodeSlice(new int[0], 0, 0);

  private final int[] ids;
  private final int from;
  private final int to;

  NodeSlice(int[] ids, int from, int to) {
    this.ids = ids;
    this.from = from;
    this.to = to;
  }

  public static NodeSlice single(int node) {
    return new NodeSlice(new int[] {node}, 0, 1);
  }

  /** The nodes of any sequence, put in order. Anything else in it is an error with this code. */
  public static NodeSlice from(List<Item> items, String code) {
    if (items instanceof NodeSlice nodes) {
      return nodes;
    }
    NodeBuffer buffer = new NodeBuffer();
    for (Item item : items) {
      if (!(item instanceof Item.Node node)) {
        throw new DynamicException(code, "a path needs nodes, and met a plain value");
      }
      buffer.add(node.id());
    }
    return buffer.sortedDistinct();
  }

  public int id(int index) {
    return ids[from + index];
  }

  @Override
  public Item get(int index) {
    return new Item.Node(id(index));
  }

  @Override
  public int size() {
    return to - from;
  }

  /** Those from {@code first} up to, but not including, {@code end}. */
  public NodeSlice between(int first, int end) {
    int start = search(from, first);
    int stop = start < to && ids[start] < end ? search(start + 1, end) : start;
    return start == stop ? EMPTY : new NodeSlice(ids, start, stop);
  }

  public boolean anyBetween(int first, int end) {
    int start = search(from, first);
    return start < to && ids[start] < end;
  }

  private int search(int start, int node) {
    if (start == to || ids[start] >= node) {
      return start;
    }
    int found = Arrays.binarySearch(ids, start, to, node);
    return found >= 0 ? found : -found - 1;
  }
}
