package dev.consort.join;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * One join's spill files. On Unix each loses its name as it is opened, and on Windows the system
 * deletes it with the process, so even a killed join leaves none behind.
 */
final class SpillSpace implements AutoCloseable {
  interface Opener {
    FileChannel open(Path folder) throws IOException;
  }

  private final Path folder;
  private final Opener opener;
  private final Set<FileChannel> open = new LinkedHashSet<>();
  private long written;

  SpillSpace(Path folder, Opener opener) {
    this.folder = folder;
    this.opener = opener;
  }

  static FileChannel temporaryFile(Path folder) throws IOException {
    return FileChannel.open(
        Files.createTempFile(folder, "consort-join-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
  }

  FileChannel create() throws IOException {
    FileChannel channel = opener.open(folder);
    open.add(channel);
    return channel;
  }

  void release(FileChannel channel) {
    open.remove(channel);
    try {
      channel.close();
    } catch (IOException cause) {
      throw failure(cause);
    }
  }

  void countWritten(int bytes) {
    written += bytes;
  }

  long written() {
    return written;
  }

  SpillException failure(IOException cause) {
    return new SpillException(folder, cause);
  }

  @Override
  public void close() {
    List.copyOf(open).forEach(this::release);
  }
}
