package dev.consort.engine.memory.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Bytes being written, for a {@link ByteReading} to read in the same order. */
public final class ByteWriting {
  private byte[] bytes = new byte[512];
  private int size;

  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  public void clear() {
    size = 0;
  }

  /** Adds so many bytes for the caller to fill, and gives the position of the first. */
  public int extend(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), 2 * bytes.length));
    }
    size += more;
    return size - more;
  }

  /** Seven bits a byte, so that numbers near zero are short. */
  public ByteWriting number(long value) {
    long rest = (value << 1) ^ (value >> 63);
    int at = extend(10);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      bytes[at++] = (byte) (rest | 0x80);
    }
    bytes[at] = (byte) rest;
    size = at + 1;
    return this;
  }

  public ByteWriting bytes(byte[] value) {
    int at = number(value.length).extend(value.length);
    System.arraycopy(value, 0, bytes, at, value.length);
    return this;
  }

  public ByteWriting text(String value) {
    return bytes(value.getBytes(StandardCharsets.UTF_8));
  }

  /**
   * Records of {@code stride} cells, a column at a time: the column's least value, then each cell's
   * distance from that, in as many planes of bytes as the greatest distance needs.
   */
  public void records(long[] cells, int first, int count, int stride) {
    for (int column = 0; column < stride; column++) {
      int from = first * stride + column;
      int end = (first + count) * stride;
      long least = Long.MAX_VALUE;
      long greatest = Long.MIN_VALUE;
      for (int cell = from; cell < end; cell += stride) {
        least = cells[cell] < least ? cells[cell] : least;
        greatest = cells[cell] > greatest ? cells[cell] : greatest;
      }
      int planes = (Long.SIZE + 7 - Long.numberOfLeadingZeros(greatest - least)) / Byte.SIZE;
      number(least).number(planes);
      for (int plane = 0; plane < planes; plane++) {
        plane(cells, from, count, stride, least, plane * Byte.SIZE);
      }
    }
  }

  private void plane(long[] cells, int from, int count, int stride, long least, int shift) {
    int at = extend(count);
    byte[] out = bytes;
    for (int record = 0, cell = from; record < count; record++, cell += stride) {
      out[at + record] = (byte) ((cells[cell] - least) >>> shift);
    }
  }

  /** Cells of which many are zero, and the others random: a bit for each, then those others. */
  public void sparse(long[] cells, int count) {
    int words = (count + Long.SIZE - 1) / Long.SIZE;
    long[] packed = new long[words + count + 1];
    int end = words;
    for (int cell = 0; cell < count; cell++) {
      long present = (cells[cell] | -cells[cell]) >>> 63;
      packed[cell / Long.SIZE] |= present << cell;
      packed[end] = cells[cell];
      end += (int) present;
    }
    int at = number(end).extend(end * Long.BYTES);
    ByteBuffer.wrap(bytes, at, size - at)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .put(packed, 0, end);
  }
}
