package dev.consort.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Finds {@code -C} without parsing the rest, which takes long. So it is only a guess. */
final class FolderArgument {
  private FolderArgument() {}

  static Path guess(Path directory, String[] arguments) {
    String folder = "";
    for (int i = 0; i < arguments.length && !arguments[i].equals("--"); i++) {
      if (arguments[i].equals("-C") && i + 1 < arguments.length) {
        folder = arguments[++i];
      } else if (arguments[i].startsWith("-C")) {
        folder = arguments[i].substring(arguments[i].startsWith("-C=") ? 3 : 2);
      }
    }
    try {
      return directory.resolve(folder);
    } catch (InvalidPathException reportedByTheParser) {
      return directory;
    }
  }
}
