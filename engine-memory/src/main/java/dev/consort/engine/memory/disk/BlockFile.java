package dev.consort.engine.memory.disk;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.memory.rows.ByteReading;
import dev.consort.engine.memory.rows.Opening;
import dev.consort.engine.memory.rows.SavedBlocks;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A file of blocks that are read one by one, each with a checksum:
 *
 * <pre>
 * "consort memory" | format | blocks | the contents, as one more block | its position | its length
 * </pre>
 */
public final class BlockFile implements Opening, AutoCloseable {
  static final byte[] MAGIC = "consort memory\n".getBytes(StandardCharsets.US_ASCII);
  static final byte FORMAT = 1;

  private static final int TRAILER = Long.BYTES + Integer.BYTES;

  private final Path path;

  /** Not a channel, which an interrupt of any reader would close for all. */
  private final RandomAccessFile file;

  private @Nullable ByteReading contents;

  BlockFile(Path path, RandomAccessFile file) {
    this.path = path;
    this.file = file;
  }

  public static BlockFile open(Path path) throws IOException {
    BlockFile opened = new BlockFile(path, new RandomAccessFile(path.toFile(), "r"));
    try {
      opened.readContents();
      return opened;
    } catch (IOException | RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  private void readContents() throws IOException {
    long end = file.length() - TRAILER;
    if (end <= MAGIC.length || !Arrays.equals(MAGIC, bytesAt(0, MAGIC.length))) {
      throw DiskProblems.damaged(path, 0);
    }
    byte format = bytesAt(MAGIC.length, 1)[0];
    if (format != FORMAT) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the file has format " + format + ", and this Consort reads only format " + FORMAT)
          .at(Place.of(path.toString()))
          .withHelp("use the newer Consort that wrote it")
          .exception();
    }
    ByteBuffer trailer = ByteBuffer.wrap(bytesAt(end, TRAILER));
    long position = trailer.getLong();
    int length = trailer.getInt();
    if (position < 0 || length < 0 || position + length + Integer.BYTES != end) {
      throw DiskProblems.damaged(path, end);
    }
    contents = new ByteReading(read(position, length), 0);
  }

  /** It covers the position too, so a block that was written to the wrong place is noticed. */
  static int checksum(byte[] block, long position) {
    CRC32C sum = new CRC32C();
    sum.update(block);
    return (int) sum.getValue() ^ Long.hashCode(position);
  }

  public long length() throws IOException {
    return file.length();
  }

  @Override
  public ByteReading contents() {
    return Objects.requireNonNull(contents);
  }

  @Override
  public SavedBlocks blocks() {
    ByteReading in = contents();
    long[] starts = new long[in.count() + 1];
    starts[0] = in.number();
    for (int block = 1; block < starts.length; block++) {
      starts[block] = starts[block - 1] + in.number();
    }
    return blocksAt(starts);
  }

  /** Frees the contents, once all of them have been read. */
  void opened() {
    contents = null;
  }

  /** Each block ends where the next one starts. */
  SavedBlocks blocksAt(long[] starts) {
    return block -> read(starts[block], (int) (starts[block + 1] - starts[block]) - Integer.BYTES);
  }

  private synchronized byte[] read(long position, int length) {
    try {
      byte[] block = bytesAt(position, length);
      int expected = ByteBuffer.wrap(bytesAt(position + length, Integer.BYTES)).getInt();
      if (checksum(block, position) != expected) {
        throw DiskProblems.damaged(path, position);
      }
      return block;
    } catch (IOException e) {
      throw DiskProblems.failed("read", path, e);
    }
  }

  private byte[] bytesAt(long position, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(position);
    file.readFully(bytes);
    return bytes;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
