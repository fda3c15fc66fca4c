package dev.consort.project.sources;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.formats.Download;
import dev.consort.formats.Download.Validators;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import dev.consort.formats.TemporaryFiles;
import dev.consort.project.folder.InputErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A source's file at a URL. Its stamp holds what the server said about its version, so that the
 * next request can be conditional. It is fetched at most once, into a temporary file.
 */
final class RemoteFile implements SourceFile {
  private final Download download;
  private Validators validators = Validators.NONE;
  private Optional<Charset> encoding = Optional.empty();
  private @Nullable Path copy;

  /** The stamp of which the server has said that it is still current. */
  private @Nullable String confirmed;

  RemoteFile(String url) {
    download = new Download(url);
  }

  @Override
  public String name() {
    return download.name();
  }

  @Override
  public String stamp() {
    return stampSince("");
  }

  @Override
  public String stampSince(String earlier) {
    if (copy == null && (earlier.equals(confirmed) || !fetch(validatorsIn(earlier)))) {
      confirmed = earlier;
      return earlier;
    }
    String stamp =
        String.join(
            "\n",
            validators.target(),
            Objects.requireNonNullElse(validators.entityTag(), ""),
            Objects.requireNonNullElse(validators.lastModified(), ""));
    // A server that sends the file again under the same validators is not taken at its word.
    boolean isVersioned = validators.entityTag() != null || validators.lastModified() != null;
    return !isVersioned || stamp.equals(earlier) ? "" : stamp;
  }

  @Override
  public String digest() {
    return new LocalFile(name(), path(), Instant.now()).digest()
        + encoding.map(Charset::name).orElse("");
  }

  @Override
  public Input input() {
    Path bytes = path();
    return Input.copy(bytes, name(), encoding);
  }

  @Override
  public Path path() {
    if (copy == null) {
      fetch(Validators.NONE);
    }
    return Objects.requireNonNull(copy);
  }

  @Override
  public void whileUnchanged(Runnable reader) {
    reader.run();
  }

  @Override
  public void release() {
    try {
      if (copy != null) {
        TemporaryFiles.delete(copy);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static Validators validatorsIn(String stamp) {
    String[] fields = stamp.split("\n", -1);
    return fields.length == 3
        ? new Validators(
            fields[0],
            fields[1].isEmpty() ? null : fields[1],
            fields[2].isEmpty() ? null : fields[2])
        : Validators.NONE;
  }

  /** Downloads the file, and says so, unless the known version is still current. */
  private boolean fetch(Validators known) {
    try (var unused = Cancellation.current().watch(download::abort)) {
      Optional<Download.Body> changed = download.openIfChanged(known);
      if (changed.isEmpty()) {
        return false;
      }
      try (Download.Body body = changed.get()) {
        copy = TemporaryFiles.create();
        try (OutputStream out = Files.newOutputStream(copy)) {
          body.transferTo(out);
        }
        validators = body.validators();
        encoding = body.encoding();
      }
      return true;
    } catch (IOException failure) {
      Cancellation.current().check();
      throw InputErrors.of(FormatException.unreadable(name(), 0, failure));
    }
  }
}
