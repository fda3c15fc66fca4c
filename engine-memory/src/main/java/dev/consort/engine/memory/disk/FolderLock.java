package dev.consort.engine.memory.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/**
 * A claim on a database's folder: that of its one writer, or of one of many readers.
 *
 * <p>The system's lock belongs to the whole process, and closing any handle of its file gives it
 * up. So all claims of this process on one folder share a handle.
 */
public final class FolderLock implements AutoCloseable {
  private static final Map<Path, FolderLock> HELD = new HashMap<>();

  private final Path folder;
  private final FileChannel channel;
  private final boolean writes;
  private int holders = 1;

  private FolderLock(Path folder, FileChannel channel, boolean writes) {
    this.folder = folder;
    this.channel = channel;
    this.writes = writes;
  }

  /** For a folder that exists. */
  public static FolderLock claim(Path named, boolean writes) throws IOException {
    Path folder = named.toRealPath();
    synchronized (HELD) {
      FolderLock held = HELD.get(folder);
      if (held != null && (writes || held.writes)) {
        throw DiskProblems.busy(named);
      } else if (held != null) {
        held.holders++;
        return held;
      }
      Path file = folder.resolve("lock");
      FileChannel channel =
          writes || !Files.exists(file)
              ? FileChannel.open(
                  file,
                  StandardOpenOption.CREATE,
                  StandardOpenOption.READ,
                  StandardOpenOption.WRITE)
              : FileChannel.open(file);
      if (channel.tryLock(0, Long.MAX_VALUE, !writes) == null) {
        channel.close();
        throw DiskProblems.busy(named);
      }
      held = new FolderLock(folder, channel, writes);
      HELD.put(folder, held);
      return held;
    }
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      if (--holders == 0) {
        HELD.remove(folder);
        channel.close();
      }
    }
  }
}
