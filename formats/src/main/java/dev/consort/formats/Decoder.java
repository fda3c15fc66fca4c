package dev.consort.formats;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Turns bytes into text. Unlike a {@link java.io.Reader}, it hands over all that precedes an
 * invalid byte before it fails, so that the error has the right line.
 */
final class Decoder {
  private final InputStream in;
  private final ByteBuffer bytes = ByteBuffer.allocate(1 << 16).limit(0);
  private final CharsetDecoder decoder;
  private boolean ended;

  /** A byte order mark outranks the declared encoding. */
  Decoder(InputStream in, @Nullable Charset declared) throws IOException {
    this.in = in;
    Charset charset = declared == null ? StandardCharsets.UTF_8 : declared;
    if (skip(0xef, 0xbb, 0xbf)) {
      charset = StandardCharsets.UTF_8;
    } else if (skip(0xff, 0xfe)) {
      charset = StandardCharsets.UTF_16LE;
    } else if (skip(0xfe, 0xff)) {
      charset = StandardCharsets.UTF_16BE;
    }
    decoder = charset.newDecoder();
  }

  Charset charset() {
    return decoder.charset();
  }

  /** Adds text to a target with room for two characters, waiting only while there is none. */
  boolean read(CharBuffer target) throws IOException {
    int start = target.position();
    while (true) {
      CoderResult result = decoder.decode(bytes, target, ended);
      if (target.position() > start) {
        return true;
      }
      if (result.isError()) {
        result.throwException();
      }
      if (ended) {
        return false;
      }
      fill();
    }
  }

  private boolean skip(int... mark) throws IOException {
    for (int i = 0; i < mark.length; i++) {
      while (bytes.remaining() <= i && !ended) {
        fill();
      }
      if (bytes.remaining() <= i || bytes.get(i) != (byte) mark[i]) {
        return false;
      }
    }
    bytes.position(mark.length);
    return true;
  }

  private void fill() throws IOException {
    bytes.compact();
    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
    ended = count < 0;
    bytes.position(bytes.position() + Math.max(count, 0)).flip();
  }
}
