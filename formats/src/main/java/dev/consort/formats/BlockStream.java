package dev.consort.formats;

import java.io.IOException;
import java.io.InputStream;

/** A stream over another whose every read, even of one byte, goes through one method. */
abstract class BlockStream extends InputStream {
  final InputStream in;

  BlockStream(InputStream in) {
    this.in = in;
  }

  @Override
  public abstract int read(byte[] target, int offset, int length) throws IOException;

  @Override
  public final int read() throws IOException {
    var one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
