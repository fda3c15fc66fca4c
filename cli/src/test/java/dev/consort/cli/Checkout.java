package dev.consort.cli;

import dev.consort.project.folder.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The checkout whose tests are running. */
public final class Checkout {
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private Checkout() {}

  /** Copies a folder to the same place under another root, leaving out any database. */
  public static Path copy(String folder, Path root) throws IOException {
    Path copy = root.resolve(folder);
    for (String file : FileTree.list(ROOT.resolve(folder), Integer.MAX_VALUE, path -> false)) {
      Files.createDirectories(copy.resolve(file).getParent());
      Files.copy(ROOT.resolve(folder).resolve(file), copy.resolve(file));
    }
    return copy;
  }
}
