package dev.consort.formats;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Unzips a stream to its true end. The JDK's class alone stops quietly after a member if the next
 * one is late, as on a pipe, or if its header is cut short.
 */
final class Gzip extends GZIPInputStream {
  private static final String CUT_SHORT = "the gzip data is cut short";

  private final Compressed compressed;
  private long checksum;

  private Gzip(Compressed compressed) throws IOException {
    super(compressed, 1 << 16);
    this.compressed = compressed;
  }

  static InputStream unzipIfZipped(InputStream raw) throws IOException {
    try {
      var bytes = new PushbackInputStream(raw);
      int first = bytes.read();
      if (first >= 0) {
        bytes.unread(first);
      }
      // No text starts with this control character, so a second byte need not be waited for.
      return first == (GZIP_MAGIC & 0xff) ? new Gzip(new Compressed(bytes)) : bytes;
    } catch (IOException failure) {
      raw.close();
      throw failure instanceof EOFException ? new EOFException(CUT_SHORT) : failure;
    }
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int count;
    try {
      count = super.read(target, offset, length);
    } catch (EOFException cutShort) {
      throw new EOFException(CUT_SHORT);
    }
    if (count >= 0) {
      checksum = crc.getValue();
    } else if (compressed.read() >= 0 || compressed.lastBytes != trailer()) {
      throw new ZipException(CUT_SHORT + ", or followed by something else");
    }
    return count;
  }

  /** What a whole file ends with: the checksum and size of its last member. */
  private long trailer() {
    return inf.getBytesWritten() == 0 ? 0 : checksum | (inf.getBytesWritten() << 32);
  }

  private static final class Compressed extends BlockStream {
    private long lastBytes;

    Compressed(InputStream bytes) {
      super(bytes);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = in.read(target, offset, length);
      for (int i = Math.max(0, count - Long.BYTES); i < count; i++) {
        lastBytes = (lastBytes >>> 8) | ((long) target[offset + i] << 56);
      }
      return count;
    }

    /** Makes the JDK always look for another member. */
    @Override
    public int available() {
      return 1;
    }
  }
}
