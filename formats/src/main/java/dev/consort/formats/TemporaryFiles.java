package dev.consort.formats;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Files that go when the process ends, Ctrl-C included. Unlike {@code deleteOnExit}, this forgets
 * one that is deleted earlier, so that a server does not collect their names.
 */
public final class TemporaryFiles {
  private static final Set<Path> LIVING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> LIVING.forEach(file -> file.toFile().delete())));
  }

  private TemporaryFiles() {}

  public static Path create() throws IOException {
    Path file = Files.createTempFile("consort", ".input");
    LIVING.add(file);
    return file;
  }

  public static void delete(Path file) throws IOException {
    Files.deleteIfExists(file);
    LIVING.remove(file);
  }
}
