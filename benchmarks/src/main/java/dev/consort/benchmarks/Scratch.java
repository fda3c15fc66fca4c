package dev.consort.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.consort.project.folder.FileTree;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is deleted when it is closed. */
public record Scratch(Path path) implements AutoCloseable {
  public static Scratch empty() throws IOException {
    return new Scratch(Files.createTempDirectory("consort-benchmark"));
  }

  /** A copy of a project under {@code examples}, without its database or its choice of one. */
  public static Scratch ofExample(String name) throws IOException {
    Scratch copy = empty();
    Path example = Checkout.ROOT.resolve("examples").resolve(name);
    for (String file : FileTree.list(example, Integer.MAX_VALUE, path -> false)) {
      Files.createDirectories(copy.path.resolve(file).getParent());
      Files.copy(example.resolve(file), copy.path.resolve(file));
    }
    Files.deleteIfExists(copy.path.resolve(Settings.FILE));
    return copy;
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
