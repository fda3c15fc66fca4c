package dev.consort.join;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Rows on disk. It only grows, so a row's position in it names that row for good. */
final class SpillFile implements AutoCloseable {
  private static final int BLOCK = 1 << 16;

  private final SpillSpace space;
  private @Nullable FileChannel channel;
  private PackedRows pending = new PackedRows(0);
  private long written;

  SpillFile(SpillSpace space) {
    this.space = space;
  }

  long size() {
    return written + pending.size();
  }

  void append(JoinRow row) {
    pending.add(row);
    if (pending.size() >= BLOCK) {
      write();
    }
  }

  /** Writes what is pending, and frees its buffer. */
  void flush() {
    if (pending.bytes().length > 0) {
      write();
      pending = new PackedRows(0);
    }
  }

  /** Reads the rows between two positions. */
  Scan scan(long from, long to) {
    flush();
    return new Scan(from, to);
  }

  @Override
  public void close() {
    if (channel != null) {
      space.release(channel);
    }
  }

  private void write() {
    try {
      var bytes = ByteBuffer.wrap(pending.bytes(), 0, pending.size());
      while (bytes.hasRemaining()) {
        written += channel().write(bytes, written);
      }
    } catch (IOException cause) {
      throw space.failure(cause);
    }
    space.countWritten(pending.size());
    pending.truncate(0);
  }

  private FileChannel channel() throws IOException {
    if (channel == null) {
      channel = space.create();
    }
    return channel;
  }

  /** A pass over some of the file, a block at a time. */
  final class Scan {
    private final PackedRows block = new PackedRows(0);
    private final JoinRow row = block.cursor();
    private final long end;
    private long blockStart;
    private long following;

    private Scan(long from, long to) {
      blockStart = from;
      following = from;
      end = to;
    }

    /** The view that {@link #next} moves. */
    JoinRow row() {
      return row;
    }

    long position() {
      return blockStart + row.offset();
    }

    /** The position of the row that {@link #next} would move to. */
    long following() {
      return following;
    }

    boolean hasNext() {
      return following < end;
    }

    boolean next() {
      if (!hasNext()) {
        return false;
      }
      require(JoinRow.HEADER);
      require(row.size());
      following += row.size();
      return true;
    }

    private void require(int length) {
      if (following + length > blockStart + block.size()) {
        blockStart = following;
        block.truncate(0);
        block.extend((int) Math.min(Math.max(BLOCK, length), end - following));
        read(ByteBuffer.wrap(block.bytes(), 0, block.size()));
      }
      row.moveTo((int) (following - blockStart));
    }

    private void read(ByteBuffer target) {
      try {
        while (target.hasRemaining()) {
          if (channel().read(target, blockStart + target.position()) < 0) {
            throw new EOFException("a spill file has been cut short");
          }
        }
      } catch (IOException cause) {
        throw space.failure(cause);
      }
    }
  }
}
