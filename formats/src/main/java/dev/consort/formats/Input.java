package dev.consort.formats;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Where bytes come from, and the name that errors and the choice of format go by. */
public final class Input {
  /** Opens the bytes as they are stored or sent. */
  public interface Opener {
    InputStream open() throws IOException;
  }

  private final String name;
  private final Opener opener;

  public Input(String name, Opener opener) {
    this.name = name;
    this.opener = opener;
  }

  public static Input file(Path path) {
    return file(path, path.toString());
  }

  public static Input file(Path path, String name) {
    return new Input(name, () -> Files.newInputStream(path));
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

  /** Opens the bytes, unzipping them if they are gzipped. A read fails where they are cut short. */
  public InputStream open() {
    try {
      return Gzip.unzipIfZipped(opener.open());
    } catch (IOException failure) {
      throw FormatException.unreadable(name, 0, failure);
    }
  }
}
