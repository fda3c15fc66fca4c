package dev.consort.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Where bytes come from, and the name that errors and the choice of format go by. */
public final class Input {
  /** Opens the bytes as they are stored or sent. */
  public interface Opener {
    InputStream open() throws IOException;
  }

  /** No text starts with this control character, so a second byte need not be waited for. */
  private static final int GZIP_START = 0x1f;

  private final String name;
  private final Opener opener;
  private @Nullable Path path;
  private @Nullable Charset encoding;

  public Input(String name, Opener opener) {
    this.name = name;
    this.opener = opener;
  }

  public static Input file(Path path) {
    return file(path, path.toString());
  }

  public static Input file(Path path, String name) {
    var input = new Input(name, () -> Files.newInputStream(path));
    input.path = path;
    return input;
  }

  /** The copy of a download, with the encoding that its server named. */
  public static Input copy(Path path, String name, Optional<Charset> encoding) {
    Input input = file(path, name);
    input.encoding = encoding.orElse(null);
    return input;
  }

  public static Input stream(InputStream stream, String name) {
    return new Input(name, () -> stream);
  }

  public static Input url(String url) {
    var download = new Download(url);
    return new Input(download.name(), download::open);
  }

  /** What a command-line argument names: {@code -}, a URL, or a path from {@code folder}. */
  public static Input of(String argument, Path folder, InputStream standardInput) {
    if (argument.equals("-")) {
      return stream(standardInput, "standard input");
    }
    if (Download.isUrl(argument)) {
      return url(argument);
    }
    try {
      return file(folder.resolve(argument), argument);
    } catch (InvalidPathException invalid) {
      throw new FormatException("not a valid path: " + invalid.getReason(), argument, null);
    }
  }

  /** The name to show. A URL's has no credentials and no query. */
  public String name() {
    return name;
  }

  /** Where a file lies, for a reader that must move about in it. */
  public Optional<Path> path() {
    return Optional.ofNullable(path);
  }

  /** The encoding that a server named. A download's is known once it has been opened. */
  public Optional<Charset> encoding() {
    return Optional.ofNullable(encoding);
  }

  /** Opens the bytes, unzipping them if they are gzipped. A read fails where they are cut short. */
  public InputStream open() {
    InputStream raw = null;
    try {
      raw = opener.open();
      if (raw instanceof Download.Body body) {
        encoding = body.encoding().orElse(null);
      }
      var bytes = new Peekable(raw);
      return bytes.peek() == GZIP_START ? unzip(bytes) : bytes;
    } catch (IOException failure) {
      IOUtils.closeQuietly(raw);
      throw FormatException.unreadable(name, 0, failure);
    }
  }

  /** The JDK's class may stop quietly after one of several members. */
  static InputStream unzip(InputStream bytes) throws IOException {
    return GzipCompressorInputStream.builder()
        .setInputStream(bytes)
        .setDecompressConcatenated(true)
        .get();
  }

  private static final class Peekable extends PushbackInputStream {
    Peekable(InputStream bytes) {
      super(bytes);
    }

    int peek() throws IOException {
      int first = read();
      if (first >= 0) {
        unread(first);
      }
      return first;
    }

    @Override
    public int available() {
      try {
        return super.available();
      } catch (IOException pipe) {
        // The JDK asks a named pipe for its position, which it has not.
        return 0;
      }
    }
  }
}
