package dev.consort.broker.values;

import java.util.Arrays;

/** Collects node ids. */
public final class NodeBuffer {
  private int[] ids = new int[4];
  private int size;

  public void add(int node) {
    if (size == ids.length) {
      ids = Arrays.copyOf(ids, size * 2);
    }
    ids[size++] = node;
  }

  public void addUnlessLast(int node) {
    if (size == 0 || ids[size - 1] != node) {
      add(node);
    }
  }

  public void addAll(NodeSlice nodes) {
    for (int i = 0; i < nodes.size(); i++) {
      add(nodes.id(i));
    }
  }

  public int size() {
    return size;
  }

  /** Empties the buffer, which spoils any sequence taken from it. */
  public void clear() {
    size = 0;
  }

  /** The nodes, which the caller added in order and once each. */
  public NodeSlice inOrder() {
    return new NodeSlice(ids, 0, size);
  }

  public NodeSlice sortedDistinct() {
    Arrays.sort(ids, 0, size);
    int distinct = 0;
    for (int i = 0; i < size; i++) {
      if (distinct == 0 || ids[i] != ids[distinct - 1]) {
        ids[distinct++] = ids[i];
      }
    }
    size = distinct;
    return inOrder();
  }
}
