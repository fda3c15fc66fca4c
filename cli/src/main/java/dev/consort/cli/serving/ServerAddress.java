package dev.consort.cli.serving;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a project's server takes commands, as kept in a file that only its owner can read. A file
 * counts only while its server holds a lock, which a kill releases.
 *
 * @param knock the secret by which the server knows a command
 * @param answer the secret by which a command knows the server, before it says any more
 */
record ServerAddress(int port, String knock, String answer) {
  static Path file(Path project) {
    return project.resolve(".consort").resolve("server");
  }

  static Path lockFile(Path project) {
    return project.resolve(".consort").resolve("server.lock");
  }

  /** The address of the running server, if there is one that this user may use. */
  static @Nullable ServerAddress find(Path project) {
    try {
      if (!Files.exists(file(project)) || !isLocked(project)) {
        return null;
      }
      List<String> lines = Files.readAllLines(file(project));
      return lines.size() == 3
          ? new ServerAddress(Integer.parseInt(lines.get(0)), lines.get(1), lines.get(2))
          : null;
    } catch (IOException | NumberFormatException unusable) {
      return null;
    }
  }

  void save(Path project) throws IOException {
    OwnersFile.write(file(project), port + "\n" + knock + "\n" + answer + "\n");
  }

  private static boolean isLocked(Path project) throws IOException {
    try (FileChannel channel = FileChannel.open(lockFile(project));
        FileLock lock = channel.tryLock(0, Long.MAX_VALUE, true)) {
      return lock == null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return true;
    }
  }

  @Override
  public String toString() {
    return "ServerAddress[port=" + port + "]";
  }
}
