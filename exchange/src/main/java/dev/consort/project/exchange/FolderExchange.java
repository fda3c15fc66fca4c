package dev.consort.project.exchange;

import com.google.common.base.Strings;
import dev.consort.project.folder.Draft;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder per peer, and in it a folder per publication, which appears by one rename. */
record FolderExchange(Path root) implements Exchange {
  private static final Pattern NUMBER = Pattern.compile("[0-9]{6,18}");

  @Override
  public long latest(String peer) {
    if (Files.notExists(root.resolve(peer))) {
      return 0;
    }
    try (Stream<Path> folders = Files.list(root.resolve(peer))) {
      return folders
          .map(folder -> folder.getFileName().toString())
          .filter(NUMBER.asMatchPredicate())
          .mapToLong(Long::parseLong)
          .max()
          .orElse(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean fetch(String peer, long number, String name, long mostBytes, Path target)
      throws IOException {
    Path file = folder(peer, number).resolve(name);
    // A link would let a publisher point at the reader's own files.
    boolean isThere =
        Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.size(file) <= mostBytes;
    if (isThere) {
      Files.copy(file, target, StandardCopyOption.REPLACE_EXISTING);
    }
    return isThere;
  }

  @Override
  public boolean add(String peer, long number, List<Path> files) throws IOException {
    Path folder = folder(peer, number);
    Path drafts = Files.createDirectories(root.resolve(peer));
    try (Workspace draft =
        new Workspace(Files.createDirectory(drafts.resolve(".draft-" + UUID.randomUUID())))) {
      for (Path file : files) {
        try (FileChannel copy =
            FileChannel.open(
                Files.copy(file, draft.path().resolve(file.getFileName())),
                StandardOpenOption.WRITE)) {
          copy.force(true);
        }
      }
      Draft.flushNames(draft.path());
      // A rename never replaces a folder that holds anything.
      Files.move(draft.path(), folder, StandardCopyOption.ATOMIC_MOVE);
      Draft.flushNames(drafts);
      return true;
    } catch (FileSystemException e) {
      if (Files.exists(folder)) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void close() {}

  private Path folder(String peer, long number) {
    return root.resolve(peer).resolve(Strings.padStart(Long.toString(number), 6, '0'));
  }
}
