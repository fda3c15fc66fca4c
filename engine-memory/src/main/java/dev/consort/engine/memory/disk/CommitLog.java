package dev.consort.engine.memory.disk;

import dev.consort.engine.memory.rows.ByteReading;
import dev.consort.engine.memory.rows.ByteWriting;
import dev.consort.engine.memory.tables.Committed;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The commits since a checkpoint, each as
 *
 * <pre>
 * checksum | length | stamp | what it did
 * </pre>
 *
 * A record that does not check is torn if it is the last, and is dropped. If a sound record follows
 * it, the file is damaged. Zeros follow the last record, so that a flush seldom has to record a new
 * length of the file as well.
 */
final class CommitLog implements AutoCloseable {
  static final int HEADER = 2 * Integer.BYTES + Long.BYTES;

  private static final int RESERVE = 1 << 18;

  private final Path path;
  private final long salt;
  private final CRC32C checksum = new CRC32C();
  private @Nullable RandomAccessFile file;
  private long end;
  private long length;

  /** Whether anything but zeros may follow the last record. */
  private boolean hasDebris;

  CommitLog(Path path, long salt) {
    this.path = path;
    this.salt = salt;
  }

  /** The bytes of its records. */
  long size() {
    return end;
  }

  /** Reads the log of the checkpoint of a version, and gives the version that it leads to. */
  Committed replay(Committed checkpoint) throws IOException {
    if (!Files.exists(path)) {
      throw DiskProblems.missing(path);
    }
    ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(path));
    Committed version = checkpoint;
    int at = 0;
    for (; isSound(log, at) && stampAt(log, at) == version.stamp() + 1; at += lengthAt(log, at)) {
      version = CommitRecord.replay(version, new ByteReading(log.array(), at + HEADER));
    }
    end = at;
    length = log.limit();
    int rest = log.limit() - at;
    hasDebris = !Arrays.equals(log.array(), at, log.limit(), new byte[rest], 0, rest);
    for (int later = at; hasDebris && later + HEADER <= log.limit(); later++) {
      long ahead = stampAt(log, later) - version.stamp();
      if (ahead > 0 && ahead <= rest && isSound(log, later)) {
        throw DiskProblems.damaged(path, at);
      }
    }
    return version;
  }

  private static int lengthAt(ByteBuffer log, int at) {
    return log.getInt(at + Integer.BYTES);
  }

  private static long stampAt(ByteBuffer log, int at) {
    return log.getLong(at + 2 * Integer.BYTES);
  }

  private boolean isSound(ByteBuffer log, int at) {
    return at + HEADER <= log.limit()
        && lengthAt(log, at) >= HEADER
        && lengthAt(log, at) <= log.limit() - at
        && log.getInt(at) == checksum(log.slice(at, lengthAt(log, at)));
  }

  /** Salted, so that no user's text within a torn record can pass for a record. */
  private int checksum(ByteBuffer record) {
    checksum.reset();
    checksum.update(record.position(Integer.BYTES));
    return (int) checksum.getValue() ^ Long.hashCode(salt);
  }

  /**
   * Puts a record on disk. If that fails, the log is as it was.
   *
   * @param record starts with room for the header
   */
  void append(ByteWriting record, long stamp) {
    int size = record.size();
    ByteBuffer header = ByteBuffer.wrap(record.array());
    header.putInt(Integer.BYTES, size).putLong(2 * Integer.BYTES, stamp);
    header.putInt(0, checksum(header.limit(size)));
    try {
      RandomAccessFile open = ready();
      hasDebris = true;
      if (end + size > length && size < RESERVE / 8) {
        open.write(Arrays.copyOf(record.toBytes(), RESERVE));
        length = end + RESERVE;
        open.seek(end + size);
      } else {
        open.write(record.array(), 0, size);
      }
      hasDebris = false;
      end += size;
    } catch (IOException e) {
      try {
        ready();
      } catch (IOException again) {
        e.addSuppressed(again);
      }
      throw DiskProblems.failed("write", path, e);
    }
  }

  /** The file, at the end of its last record. Each write to it returns once it is on disk. */
  private RandomAccessFile ready() throws IOException {
    if (file == null) {
      file = new RandomAccessFile(path.toFile(), "rwd");
      file.seek(end);
    }
    if (hasDebris) {
      file.setLength(end);
      file.getFD().sync();
      file.seek(end);
      length = end;
      hasDebris = false;
    }
    return file;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
