package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A folder that can run out of space: a file system in memory or, without the right to mount one or
 * with {@code -DnoMount}, a limit on the size of every file that this process writes.
 */
record SmallDisk(Path path, boolean isMounted) implements AutoCloseable {
  private static final String ROOMY = "size=1g";

  static SmallDisk at(Path path) throws IOException {
    Files.createDirectories(path);
    return new SmallDisk(
        path,
        System.getProperty("noMount") == null
            && succeeds("mount", "-t", "tmpfs", "-o", ROOMY, "tmpfs", path.toString()));
  }

  /** What the system says when it is full. */
  String complaint() {
    return isMounted ? "No space left on device" : "File too large";
  }

  void leaveFree(long bytes) throws IOException {
    var store = Files.getFileStore(path);
    long used = store.getTotalSpace() - store.getUnallocatedSpace();
    limit(isMounted ? "size=" + Math.max(1, used + bytes) : Long.toString(bytes));
  }

  void makeRoom() throws IOException {
    limit(isMounted ? ROOMY : "unlimited");
  }

  @Override
  public void close() throws IOException {
    makeRoom();
    if (isMounted) {
      assertThat(succeeds("umount", "--lazy", path.toString())).isTrue();
    }
  }

  private void limit(String size) throws IOException {
    boolean isSet =
        isMounted
            ? succeeds("mount", "-o", "remount," + size, path.toString())
            : succeeds(
                "prlimit", "--pid=" + ProcessHandle.current().pid(), "--fsize=" + size + ":");
    assertThat(isSet).isTrue();
  }

  private static boolean succeeds(String... command) throws IOException {
    return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
  }
}
