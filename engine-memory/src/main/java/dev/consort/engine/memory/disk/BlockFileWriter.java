package dev.consort.engine.memory.disk;

import dev.consort.engine.memory.rows.ByteWriting;
import dev.consort.engine.memory.rows.Cores;
import dev.consort.engine.memory.rows.SavedBlocks;
import dev.consort.engine.memory.rows.Saving;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes a {@link BlockFile}. */
public final class BlockFileWriter implements Saving, AutoCloseable {
  /** So many pages are encoded at once, on all cores, while those before them are written. */
  private static final int WAVE = 64;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Saved(long[] starts, Consumer<SavedBlocks> listener) {}

  private final java.io.FileOutputStream file;
  private final java.io.DataOutputStream out;
  private final ByteWriting contents = new ByteWriting();
  private final List<Saved> saved = new ArrayList<>();
  private long position;

  public BlockFileWriter(Path path) throws IOException {
    file = new java.io.FileOutputStream(path.toFile());
    out = new java.io.DataOutputStream(new java.io.BufferedOutputStream(file, 1 << 18));
    out.write(BlockFile.MAGIC);
    out.write(BlockFile.FORMAT);
    position = BlockFile.MAGIC.length + 1L;
  }

  @Override
  public ByteWriting contents() {
    return contents;
  }

  /** Throws an {@link UncheckedIOException} if it cannot write. */
  @Override
  public void blocks(int count, IntFunction<byte[]> pages, Consumer<SavedBlocks> listener) {
    long[] starts = new long[count + 1];
    starts[0] = position;
    contents.number(count).number(position);
    byte[][] encoded = new byte[0][];
    for (int done = 0, written = 0; written < count; done += encoded.length) {
      byte[][] earlier = encoded;
      int first = written;
      encoded =
          encode(done, Math.min(WAVE, count - done), pages, () -> write(earlier, starts, first));
      written += earlier.length;
    }
    saved.add(new Saved(starts, listener));
  }

  /** One core first does some other work, and then helps. */
  private static byte[][] encode(int first, int count, IntFunction<byte[]> pages, Runnable other) {
    byte[][] wave = new byte[count][];
    IntConsumer parts =
        part -> {
          if (part == 0) {
            other.run();
          } else {
            wave[part - 1] = pages.apply(first + part - 1);
          }
        };
    if (count <= 1) {
      IntStream.rangeClosed(0, count).forEach(parts);
    } else {
      Cores.each(count + 1, parts);
    }
    return wave;
  }

  private void write(byte[][] wave, long[] starts, int first) {
    for (int each = 0; each < wave.length; each++) {
      write(wave[each]);
      starts[first + each + 1] = position;
      contents.number(position - starts[first + each]);
    }
  }

  private void write(byte[] block) {
    try {
      out.write(block);
      out.writeInt(BlockFile.checksum(block, position));
      position += block.length + (long) Integer.BYTES;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the file. If it must be {@code durable}, it is on disk when this returns. */
  public void finish(boolean durable) throws IOException {
    long start = position;
    write(contents.toBytes());
    out.writeLong(start);
    out.writeInt(contents.size());
    out.flush();
    if (durable) {
      file.getFD().sync();
    }
  }

  /** Has all that was saved read its missing pages from the finished file, by its final name. */
  BlockFile adopt(Path path) throws IOException {
    BlockFile finished = new BlockFile(path, new RandomAccessFile(path.toFile(), "r"));
    saved.forEach(each -> each.listener().accept(finished.blocksAt(each.starts())));
    return finished;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
