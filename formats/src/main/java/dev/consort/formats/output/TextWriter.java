package dev.consort.formats.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;

/** What the text formats share: lines gathered into blocks. */
abstract class TextWriter implements RowWriter {
  private static final int BLOCK = 1 << 15;

  final StringBuilder text = new StringBuilder();
  private final Writer out;

  TextWriter(Writer out) {
    this.out = out;
  }

  final void endLine() {
    text.append('\n');
    if (text.length() >= BLOCK) {
      send();
    }
  }

  @Override
  public void flush() {
    send();
  }

  @Override
  public final void close() {
    flush();
  }

  private void send() {
    try {
      out.append(text).flush();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      text.setLength(0);
    }
  }
}
