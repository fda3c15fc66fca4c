package dev.consort.cli.broker;

import dev.consort.project.folder.FileTree;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Arguments that may name a folder of files in place of one file. */
final class Folders {
  private Folders() {}

  static boolean isFolder(Path from, String argument) {
    try {
      return !argument.equals("-") && Files.isDirectory(from.resolve(argument));
    } catch (InvalidPathException notAPath) {
      return false;
    }
  }

  /** The argument itself, or the files in it. */
  static List<String> expand(Path from, String argument) {
    return isFolder(from, argument) ? files(from, argument) : List.of(argument);
  }

  /** The files directly in the folder, hidden ones aside, as arguments in order of name. */
  static List<String> files(Path from, String argument) {
    String prefix = argument.isEmpty() || argument.endsWith("/") ? argument : argument + "/";
    return FileTree.list(from.resolve(argument), 1, name -> false).stream()
        .map(prefix::concat)
        .toList();
  }
}
