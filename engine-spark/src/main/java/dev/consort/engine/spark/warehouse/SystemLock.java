package dev.consort.engine.spark.warehouse;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The operating system's lock on a local file, which ends with the process. */
record SystemLock(Path file, FileChannel channel) implements WriterLock {
  /** Closing a second channel on a file would release the first one's lock. */
  private static final Set<Path> TAKEN = ConcurrentHashMap.newKeySet();

  static Optional<WriterLock> take(Path path) throws IOException {
    Path file = Files.createDirectories(path.getParent()).toRealPath().resolve(path.getFileName());
    if (!TAKEN.add(file)) {
      return Optional.empty();
    }
    FileChannel channel = null;
    boolean isTaken = false;
    try {
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      isTaken = channel.tryLock() != null;
      return isTaken ? Optional.of(new SystemLock(file, channel)) : Optional.empty();
    } finally {
      if (!isTaken) {
        release(file, channel);
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (channel.isOpen()) {
      release(file, channel);
    }
  }

  private static void release(Path file, @Nullable FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      TAKEN.remove(file);
    }
  }
}
