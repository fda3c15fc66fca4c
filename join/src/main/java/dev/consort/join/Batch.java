package dev.consort.join;

import java.util.List;

/** Rows of one input that arrived together. */
public final class Batch {
  final Side side;
  final PackedRows rows;
  final PackedRows keyless = new PackedRows(0);
  int records;
  boolean last;

  public Batch(Side side) {
    this(side, 0);
  }

  public Batch(Side side, int expectedBytes) {
    this.side = side;
    rows = new PackedRows(expectedBytes);
  }

  /** Adds an input record under each of its keys. With none, it matches nothing. */
  public void add(List<Key> keys, byte[] payload, int payloadLength) {
    for (int i = 0; i < keys.size(); i++) {
      rows.add(keys.get(i), payload, payloadLength);
    }
    if (keys.isEmpty()) {
      keyless.add(Key.NONE, payload, payloadLength);
    }
    records++;
  }

  /** Says that the input ends with this batch. */
  public Batch markLast() {
    last = true;
    return this;
  }

  public int byteSize() {
    return rows.size() + keyless.size();
  }

  public boolean isEmpty() {
    return records == 0;
  }
}
