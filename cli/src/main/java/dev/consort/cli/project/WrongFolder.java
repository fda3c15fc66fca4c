package dev.consort.cli.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Points to the project that was probably meant, when a command fails in a folder that is none. */
final class WrongFolder {
  private final Path folder;
  private final boolean wasProject;

  /** Looks before the command runs, since even one that fails may create the database. */
  WrongFolder(Path folder) {
    this.folder = folder.toAbsolutePath().normalize();
    wasProject = isProject(folder);
  }

  ConsortException explain(ConsortException failure) {
    Optional<String> note = wasProject ? Optional.empty() : above().or(() -> below(failure));
    return note.map(
            text ->
                new ConsortException(
                    failure.problems().stream().map(problem -> problem.withNote(text)).toList(),
                    failure))
        .orElse(failure);
  }

  private Optional<String> above() {
    return Stream.iterate(folder.getParent(), parent -> parent != null, Path::getParent)
        .filter(parent -> isProject(parent) && holdsProgram(parent))
        .findFirst()
        .map(
            parent ->
                "this folder is inside another project, which `-C "
                    + folder.relativize(parent)
                    + "` names");
  }

  /** Several projects read as one give errors from several folders. */
  private static Optional<String> below(ConsortException failure) {
    long folders =
        failure.problems().stream()
            .map(problem -> problem.place().file())
            .filter(file -> file.contains("/"))
            .map(file -> file.substring(0, file.lastIndexOf('/')))
            .distinct()
            .count();
    return Optional.of("every folder below this one was read; `-C DIR` names a project among them")
        .filter(unused -> folders > 1);
  }

  private static boolean isProject(Path folder) {
    return Files.exists(folder.resolve(".consort")) || Files.exists(folder.resolve(Settings.FILE));
  }

  /** A sync that failed in a folder of projects leaves a database there too. */
  private static boolean holdsProgram(Path folder) {
    try (var files = Files.newDirectoryStream(folder, "{*.dl,*.sql," + Settings.FILE + "}")) {
      return files.iterator().hasNext();
    } catch (IOException unreadable) {
      return false;
    }
  }
}
