package dev.consort.project.folder;

import dev.consort.formats.FormatException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Lists the files below a folder, following links and leaving out what is hidden. */
public final class FileTree {
  private final Predicate<String> skipped;
  private final Set<Path> ancestors = new HashSet<>();
  private final List<String> files = new ArrayList<>();

  private FileTree(Predicate<String> skipped) {
    this.skipped = skipped;
  }

  /**
   * The sorted relative paths, with forward slashes. A folder that cannot be read is an error,
   * since to pass over it would look as if its files had been deleted.
   *
   * @param depth 1 for the folder's own files
   * @param skipped the relative paths of files to leave out and of folders not to enter
   */
  public static List<String> list(Path root, int depth, Predicate<String> skipped) {
    var tree = new FileTree(skipped);
    tree.visit(root, "", depth);
    Collections.sort(tree.files);
    return tree.files;
  }

  private void visit(Path folder, String prefix, int depth) {
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      Path real = folder.toRealPath();
      if (!ancestors.add(real)) {
        return;
      }
      for (Path entry : entries) {
        String name = entry.getFileName().toString();
        // Office programs keep a lock file, named with ~$, beside each open document.
        if (name.startsWith(".") || name.startsWith("~$") || skipped.test(prefix + name)) {
          continue;
        }
        if (!Files.isDirectory(entry)) {
          files.add(prefix + name);
        } else if (depth > 1) {
          visit(entry, prefix + name + "/", depth - 1);
        }
      }
      ancestors.remove(real);
    } catch (IOException failure) {
      throw InputErrors.of(FormatException.unreadable(folder.toString(), 0, failure));
    }
  }
}
