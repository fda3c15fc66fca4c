package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file system in memory, which can be filled. Without the right to mount, a test is skipped. */
record SmallDisk(Path path) implements AutoCloseable {
  private static final String ROOMY = "size=1g";

  static SmallDisk mount() throws IOException {
    Path path = Files.createTempDirectory("consort-disk");
    boolean mounted = succeeds("mount", "-t", "tmpfs", "-o", ROOMY, "tmpfs", path.toString());
    if (!mounted) {
      Files.delete(path);
    }
    assumeTrue(mounted, "this user may not mount a tmpfs");
    return new SmallDisk(path);
  }

  long used() throws IOException {
    var store = Files.getFileStore(path);
    return store.getTotalSpace() - store.getUnallocatedSpace();
  }

  void leaveFree(long bytes) throws IOException {
    resize("size=" + Math.max(1, used() + bytes));
  }

  void makeRoom() throws IOException {
    resize(ROOMY);
  }

  @Override
  public void close() throws IOException {
    assertThat(succeeds("umount", "--lazy", path.toString())).isTrue();
    Files.delete(path);
  }

  private void resize(String size) throws IOException {
    assertThat(succeeds("mount", "-o", "remount," + size, path.toString())).isTrue();
  }

  private static boolean succeeds(String... command) throws IOException {
    return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
  }
}
