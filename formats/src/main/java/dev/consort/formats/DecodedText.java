package dev.consort.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file's characters. Invalid bytes arrive as U+0000, which no text may hold, so that whoever
 * refuses that character can name their line.
 */
record DecodedText(String file, Charset charset, Reader characters) {
  /** A byte order mark outranks the option, which outranks what a server said. */
  static DecodedText open(Input input, @Nullable Charset option) {
    InputStream bytes = input.open();
    try {
      BOMInputStream unmarked =
          BOMInputStream.builder()
              .setInputStream(bytes)
              .setByteOrderMarks(ByteOrderMark.UTF_8, UTF_16LE, UTF_16BE)
              .get();
      Charset named = option == null ? input.encoding().orElse(UTF_8) : option;
      Charset charset = unmarked.hasBOM() ? Charset.forName(unmarked.getBOMCharsetName()) : named;
      var decoder =
          charset
              .newDecoder()
              .replaceWith("\0")
              .onMalformedInput(CodingErrorAction.REPLACE)
              .onUnmappableCharacter(CodingErrorAction.REPLACE);
      return new DecodedText(input.name(), charset, new InputStreamReader(unmarked, decoder));
    } catch (IOException failure) {
      IOUtils.closeQuietly(bytes);
      throw FormatException.unreadable(input.name(), 0, failure);
    }
  }

  /** The same file, read through another reader. */
  DecodedText from(Reader other) {
    return new DecodedText(file, charset, other);
  }

  /** What is wrong where U+0000 stands. */
  String notText() {
    return "this is not valid " + charset.name() + " text, or it holds a zero byte";
  }

  void close() {
    try {
      characters.close();
    } catch (IOException failure) {
      throw FormatException.unreadable(file, 0, failure);
    }
  }
}
