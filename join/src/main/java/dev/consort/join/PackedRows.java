package dev.consort.join;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Rows laid end to end in one array. Batches, memory and spill files all hold this form, so moving
 * a row is a copy, and the garbage collector never sees one.
 */
final class PackedRows {
  private byte[] bytes;
  private ByteBuffer fields;
  private int size;

  PackedRows(int capacity) {
    bytes = new byte[capacity];
    fields = view(bytes);
  }

  byte[] bytes() {
    return bytes;
  }

  ByteBuffer fields() {
    return fields;
  }

  int size() {
    return size;
  }

  /** A view that stands before the first row. */
  JoinRow cursor() {
    return new JoinRow(this);
  }

  void add(Key key, byte[] payload, int payloadLength) {
    int at = extend(JoinRow.HEADER + key.bytes.length + key.bound.length + payloadLength);
    JoinRow.write(this, at, key, payload, payloadLength);
  }

  /** Copies a row to the end, and gives its offset. */
  int add(JoinRow row) {
    int at = extend(row.size());
    System.arraycopy(row.bytes(), row.offset(), bytes, at, row.size());
    return at;
  }

  /** Makes room at the end, and gives its offset. */
  int extend(int length) {
    int at = size;
    size += length;
    if (size > bytes.length) {
      reallocate(Math.max(size, 2 * at));
    }
    return at;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  /** Gives back the room that rows since removed had taken. */
  void trim() {
    if (bytes.length > 2L * size + 1024) {
      reallocate(size + size / 2);
    }
  }

  private void reallocate(int capacity) {
    bytes = Arrays.copyOf(bytes, capacity);
    fields = view(bytes);
  }

  private static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
  }
}
