package dev.consort.join;

import java.nio.ByteBuffer;

/**
 * A movable view of one stored row: a header, then its key, its bound and its payload.
 *
 * <p>The header holds the row's <em>debt</em>: the stretch of the other side's spill file with
 * which it has yet to be compared.
 */
public final class JoinRow {
  static final int HEADER = 36;
  static final int NONE = -1;

  /** A mark: the row is to be given as unmatched, unless it meets a partner. */
  static final int DOUBTFUL = 1 << 28;

  /** A mark: the row's partners are doubtful until they meet it. */
  static final int WITNESS = 1 << 29;

  /** A mark: the row's pairs are not results. */
  static final int UNPAIRED = 1 << 30;

  /** A mark: see {@link Key#isMirrored}. */
  static final int MIRRORED = 1 << 31;

  /** The marks share a field with the start of the bound, which stays below them. */
  private static final int BELOW_MARKS = DOUBTFUL - 1;

  private static final int SIZE = 0;
  private static final int HASH = 4;
  private static final int BOUND_START = 8;
  private static final int PAYLOAD_START = 12;
  private static final int OLDER = 16;
  private static final int OWED_FROM = 20;
  private static final int OWED_TO = 28;

  private final PackedRows rows;
  private int at = NONE;

  JoinRow(PackedRows rows) {
    this.rows = rows;
  }

  static void write(PackedRows rows, int at, Key key, byte[] payload, int payloadLength) {
    int boundStart = HEADER + key.bytes.length;
    int payloadStart = boundStart + key.bound.length;
    ByteBuffer fields = rows.fields();
    fields.putInt(at + SIZE, payloadStart + payloadLength);
    fields.putInt(at + HASH, key.hash());
    fields.putInt(at + BOUND_START, boundStart | (key.isMirrored ? MIRRORED : 0));
    fields.putInt(at + PAYLOAD_START, payloadStart);
    System.arraycopy(key.bytes, 0, rows.bytes(), at + HEADER, key.bytes.length);
    System.arraycopy(key.bound, 0, rows.bytes(), at + boundStart, key.bound.length);
    System.arraycopy(payload, 0, rows.bytes(), at + payloadStart, payloadLength);
  }

  /** A row of no input, to stand in for the partner that an unmatched row lacks. */
  public static JoinRow holding(byte[] payload, int length) {
    var rows = new PackedRows(0);
    rows.add(Key.NONE, payload, length);
    JoinRow row = rows.cursor();
    row.moveTo(0);
    return row;
  }

  /** The array that holds the payload. */
  public byte[] bytes() {
    return rows.bytes();
  }

  public int payloadStart() {
    return at + rows.fields().getInt(at + PAYLOAD_START);
  }

  public int payloadEnd() {
    return at + size();
  }

  /** Moves to the next row, and says whether there is one. */
  boolean next() {
    at = at == NONE ? 0 : at + size();
    return at < rows.size();
  }

  void moveTo(int offset) {
    at = offset;
  }

  int offset() {
    return at;
  }

  int size() {
    return rows.fields().getInt(at + SIZE);
  }

  int hash() {
    return rows.fields().getInt(at + HASH);
  }

  int boundStart() {
    return at + (rows.fields().getInt(at + BOUND_START) & BELOW_MARKS);
  }

  boolean hasBound() {
    return boundStart() < payloadStart();
  }

  /** Whether it has any of some marks. */
  boolean is(int marks) {
    return (rows.fields().getInt(at + BOUND_START) & marks) != 0;
  }

  void mark(int marks) {
    rows.fields().putInt(at + BOUND_START, rows.fields().getInt(at + BOUND_START) | marks);
  }

  void endDoubt() {
    rows.fields().putInt(at + BOUND_START, rows.fields().getInt(at + BOUND_START) & ~DOUBTFUL);
  }

  boolean hasKeyOf(JoinRow other) {
    // For the short keys that are usual, this loop beats the library's comparison.
    int length = boundStart() - at;
    if (length != other.boundStart() - other.at) {
      return false;
    }
    byte[] mine = bytes();
    byte[] theirs = other.bytes();
    int i = HEADER;
    while (i < length && mine[at + i] == theirs[other.at + i]) {
      i++;
    }
    return i == length;
  }

  /** In a {@link RowTable}, the offset of the previous row with this key. */
  int older() {
    return rows.fields().getInt(at + OLDER);
  }

  void setOlder(int offset) {
    rows.fields().putInt(at + OLDER, offset);
  }

  long owedFrom() {
    return rows.fields().getLong(at + OWED_FROM);
  }

  long owedTo() {
    return rows.fields().getLong(at + OWED_TO);
  }

  boolean owes() {
    return owedTo() > 0;
  }

  void setDebt(long from, long to) {
    rows.fields().putLong(at + OWED_FROM, from < to ? from : 0);
    rows.fields().putLong(at + OWED_TO, from < to ? to : 0);
  }
}
