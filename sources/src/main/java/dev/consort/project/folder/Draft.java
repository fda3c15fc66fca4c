package dev.consort.project.folder;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A hidden file beside another, whose place it takes whole or not at all. Its name holds its
 * process's number, by which a later draft knows the ones that a killed process left.
 */
public final class Draft implements AutoCloseable {
  private static final Pattern NAME = Pattern.compile("\\..+\\.(\\d{1,18})\\.consort-draft");

  private final Path folder;
  private final Path target;
  private final Path path;

  public Draft(Path target) throws IOException {
    this.target = target.toAbsolutePath();
    this.folder = Files.createDirectories(Objects.requireNonNull(this.target.getParent()));
    String name = "." + target.getFileName() + "." + ProcessHandle.current().pid();
    this.path = folder.resolve(name + ".consort-draft");
    removeAbandoned(folder);
  }

  /** Makes a file hold a text. It keeps its permissions. */
  public static void replace(Path file, String text) throws IOException {
    try (var draft = new Draft(file)) {
      draft.write(text);
      draft.commit();
    }
  }

  public Path path() {
    return path;
  }

  /** Makes it empty and for its owner alone, since it is to hold secrets. */
  public void createPrivately() throws IOException {
    if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    } else {
      Files.createFile(path);
    }
  }

  public void write(String text) throws IOException {
    if (Files.exists(target) && Files.notExists(path)) {
      Files.copy(target, path, StandardCopyOption.COPY_ATTRIBUTES);
    }
    Files.writeString(path, text);
  }

  /** Waits until the disk has what was written, which may be when it turns out to be full. */
  public void flush() throws IOException {
    try (FileChannel written = FileChannel.open(path, StandardOpenOption.WRITE)) {
      written.force(true);
    }
  }

  public void commit() throws IOException {
    flush();
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    flushNames(folder);
  }

  /** Makes the renames in a folder outlast a loss of power. */
  public static void flushNames(Path folder) {
    try (FileChannel names = FileChannel.open(folder)) {
      names.force(true);
    } catch (IOException unsupported) {
      // Windows cannot open a folder. The rename has happened, so this is no failure.
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }

  private static void removeAbandoned(Path folder) throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Matcher name = NAME.matcher(file.getFileName().toString());
        if (name.matches() && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
