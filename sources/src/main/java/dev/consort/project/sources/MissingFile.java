package dev.consort.project.sources;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.project.folder.FileTree;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Says why a source's location is not a file, and what may have been meant. */
final class MissingFile {
  static final String RELATIVE = "paths are relative to the project's folder";

  private MissingFile() {}

  static Problem problem(Path project, String location) {
    Problem missing = Problem.of(Category.INPUT, "there is no file \"" + location + "\"");
    try {
      Path path = project.resolve(location);
      if (Files.exists(path)) {
        String glob = location.replaceFirst("/?$", "/*.csv");
        return Problem.of(Category.INPUT, "\"" + location + "\" is not a regular file")
            .withHelp(Files.isDirectory(path) ? "name its files, as in \"" + glob + "\"" : "");
      }
      String prefix = location.substring(0, location.lastIndexOf('/') + 1);
      List<String> neighbours = FileTree.list(project.resolve(prefix), 1, name -> false);
      return missing.withHelp(
          Spelling.didYouMean(location.substring(prefix.length()), neighbours, RELATIVE));
    } catch (InvalidPathException | ConsortException noFolder) {
      return missing.withHelp(RELATIVE);
    }
  }
}
