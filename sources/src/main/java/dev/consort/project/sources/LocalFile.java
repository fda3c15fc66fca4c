package dev.consort.project.sources;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.formats.FormatException;
import dev.consort.project.folder.InputErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A source's file on this machine. */
final class LocalFile implements SourceFile {
  /**
   * Longer than a tick of file systems that keep fractions of a second, and of those that don't.
   */
  private static final Duration FINE_TICK = Duration.ofMillis(100);

  private static final Duration COARSE_TICK = Duration.ofSeconds(3);

  private record State(String text, Instant changed) {}

  private final String name;
  private final Path path;
  private final String state;
  private final boolean settled;
  private @Nullable String digest;

  /** A file last changed within a tick of {@code now} could change again and keep its times. */
  LocalFile(String name, Path path, Instant now) {
    this.name = name;
    this.path = path;
    State listed = state();
    state = listed.text();
    Duration tick = listed.changed().get(ChronoField.NANO_OF_SECOND) == 0 ? COARSE_TICK : FINE_TICK;
    settled = listed.changed().plus(tick).isBefore(now);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Path path() {
    return path;
  }

  @Override
  public String stamp() {
    return settled ? state : "";
  }

  @Override
  public String digest() {
    if (digest == null) {
      String content = checksums();
      requireSame(state, state().text());
      digest = content;
    }
    return digest;
  }

  @Override
  public void whileUnchanged(Runnable reader) {
    String before = settled ? "" : digest();
    try {
      reader.run();
    } catch (ConsortException fault) {
      // A file that is being written looks malformed, but that is not the cause.
      requireSame(state, state().text());
      throw fault;
    }
    requireSame(state, state().text());
    requireSame(before, settled ? "" : checksums());
  }

  private void requireSame(String before, String after) {
    if (!before.equals(after)) {
      throw Problem.of(Problem.Category.INPUT, "the file changed while it was being read")
          .at(Place.of(name))
          .withHelp("run the command again once the file is complete")
          .exception();
    }
  }

  /** Unlike the time of modification, a Unix file's time of change cannot be set back. */
  private State state() {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    Map<String, Object> attributes;
    try {
      attributes =
          Files.readAttributes(
              path, unix ? "unix:size,lastModifiedTime,ctime,ino" : "size,lastModifiedTime");
    } catch (IOException failure) {
      throw InputErrors.of(FormatException.unreadable(name, 0, failure));
    }
    var modified = (FileTime) Objects.requireNonNull(attributes.get("lastModifiedTime"));
    var changed = (FileTime) attributes.getOrDefault("ctime", modified);
    return new State(
        String.join(
            ":",
            String.valueOf(attributes.get("size")),
            Long.toString(modified.to(TimeUnit.NANOSECONDS)),
            Long.toString(changed.to(TimeUnit.NANOSECONDS)),
            attributes.getOrDefault("ino", "").toString()),
        changed.toInstant());
  }

  /** Two CRCs with different polynomials make 64 bits, at memory speed even in a cold JVM. */
  private String checksums() {
    var first = new CRC32();
    var second = new CRC32C();
    long size = 0;
    try (InputStream in = Files.newInputStream(path)) {
      var block = new byte[1 << 16];
      for (int count = in.read(block); count >= 0; count = in.read(block)) {
        first.update(block, 0, count);
        second.update(block, 0, count);
        size += count;
      }
    } catch (IOException failure) {
      throw InputErrors.of(FormatException.unreadable(name, 0, failure));
    }
    return size + ":" + Long.toHexString(first.getValue() << 32 | second.getValue());
  }
}
