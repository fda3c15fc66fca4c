package dev.consort.project.folder;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import dev.consort.formats.TextFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds and reads a project's {@code .dl} and {@code .sql} files. */
public final class ProgramFolder {
  /** The most characters in one file. */
  private static final int MAX_FILE_LENGTH = 16 << 20;

  private ProgramFolder() {}

  /** Every program file that is neither hidden nor excluded, in order of path. */
  public static List<ProgramFile> read(Path project, Settings settings) {
    List<ProgramFile> files = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    for (String path : paths(project, settings)) {
      if (isBrokenLink(project.resolve(path))) {
        problems.add(brokenLink(path));
        continue;
      }
      try {
        files.add(new ProgramFile(path, text(project, path)));
      } catch (ConsortException unreadable) {
        problems.addAll(unreadable.problems());
      }
    }
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
    return List.copyOf(files);
  }

  /** The paths of the files that {@link #read} reads, and of the broken links that it refuses. */
  public static List<String> paths(Path project, Settings settings) {
    if (!Files.isDirectory(project)) {
      throw Problem.of(Problem.Category.INPUT, "there is no folder " + project).exception();
    }
    List<Glob> excluded = new ArrayList<>();
    for (String pattern : settings.exclude()) {
      excluded.add(new Glob(pattern));
      if (pattern.endsWith("/**")) {
        // Such a folder is not even entered, so it may be huge or unreadable.
        excluded.add(new Glob(pattern.substring(0, pattern.length() - "/**".length())));
      }
    }
    return FileTree.list(project, Integer.MAX_VALUE, path -> matches(excluded, path)).stream()
        .filter(path -> isProgram(path) || isBrokenLink(project.resolve(path)))
        .toList();
  }

  /** The text of one file. */
  public static String text(Path project, String path) {
    try {
      return TextFile.read(Input.file(project.resolve(path), path), MAX_FILE_LENGTH);
    } catch (FormatException fault) {
      // The reader's own advice names the `encoding` option, which only sources have.
      String help = fault.kind() == FormatException.Kind.NOT_TEXT ? "save the file as UTF-8" : "";
      throw new ConsortException(
          List.of(InputErrors.problem(fault, 1).coded(Problem.Code.GENERAL).withHelp(help)), fault);
    }
  }

  /** Nothing tells whether such a link led to a folder, so its name does not excuse it. */
  private static boolean isBrokenLink(Path entry) {
    return Files.isSymbolicLink(entry) && !Files.exists(entry);
  }

  private static Problem brokenLink(String path) {
    return Problem.of(
            Problem.Category.INPUT,
            "the link \"" + path + "\" leads nowhere, and may have held part of the program")
        .withHelp(
            "bring back what it links to, remove the link, or add it to `exclude` in "
                + Settings.FILE);
  }

  private static boolean isProgram(String path) {
    String name = path.toLowerCase(Locale.ROOT);
    return name.endsWith(".dl") || name.endsWith(".sql");
  }

  private static boolean matches(List<Glob> globs, String path) {
    for (Glob glob : globs) {
      if (glob.matches(path)) {
        return true;
      }
    }
    return false;
  }
}
