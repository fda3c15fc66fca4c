package dev.consort.engine.memory.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Reads what an {@link ByteWriting} wrote. The bytes' checksum has been checked. */
public final class ByteReading {
  private final byte[] bytes;
  private int at;

  public ByteReading(byte[] bytes, int from) {
    this.bytes = bytes;
    this.at = from;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[at++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
  }

  public int count() {
    return Math.toIntExact(number());
  }

  public byte[] bytes() {
    int length = count();
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  public String text() {
    int length = count();
    at += length;
    return new String(bytes, at - length, length, StandardCharsets.UTF_8);
  }

  public void records(long[] cells, int first, int count, int stride) {
    for (int column = 0; column < stride; column++) {
      int from = first * stride + column;
      fill(cells, from, count, stride, number());
      for (int plane = 0, planes = count(); plane < planes; plane++) {
        addPlane(cells, from, count, stride, plane * Byte.SIZE);
      }
    }
  }

  private static void fill(long[] cells, int from, int count, int stride, long value) {
    for (int record = 0, cell = from; record < count; record++, cell += stride) {
      cells[cell] = value;
    }
  }

  private void addPlane(long[] cells, int from, int count, int stride, int shift) {
    int start = at;
    for (int record = 0, cell = from; record < count; record++, cell += stride) {
      cells[cell] += (bytes[start + record] & 0xFFL) << shift;
    }
    at += count;
  }

  public void sparse(long[] cells, int count) {
    long[] packed = new long[count()];
    ByteBuffer.wrap(bytes, at, packed.length * Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(packed);
    at += packed.length * Long.BYTES;
    int words = (count + Long.SIZE - 1) / Long.SIZE;
    for (int word = 0, next = words; word < words; word++) {
      for (long bits = packed[word]; bits != 0; bits &= bits - 1) {
        cells[word * Long.SIZE + Long.numberOfTrailingZeros(bits)] = packed[next++];
      }
    }
  }
}
