package dev.consort.project.checkouts;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a checkout's files differ from the database's program, for one who must merge the two. */
record UndoneWork(List<ProgramFile> stored, List<ProgramFile> own) {
  private static final int MOST_LINES = 10;
  private static final int MOST_CHARACTERS = 200;
  private static final String COPY = ".consort/database-program";

  Problem explain(Problem refusal, Path folder) {
    Problem told = noting(refusal, "remove", linesOnlyIn(stored, own));
    told = noting(told, "add", linesOnlyIn(own, stored));
    String source = copyTo(folder.resolve(COPY)) ? ", or from the copy in " + COPY : "";
    return told.withHelp(
        "take in the database's program from version control"
            + source
            + "; `consort sync --overwrite` then adds your own edits, and replaces whatever your files lack");
  }

  private static Problem noting(Problem problem, String verb, List<String> lines) {
    Problem told = problem;
    for (String line : lines.subList(0, Math.min(lines.size(), MOST_LINES))) {
      told = told.withNote("a sync would " + verb + " " + line);
    }
    return lines.size() > MOST_LINES
        ? told.withNote("and " + (lines.size() - MOST_LINES) + " more lines")
        : told;
  }

  private static List<String> linesOnlyIn(List<ProgramFile> files, List<ProgramFile> others) {
    Set<String> shared =
        others.stream()
            .flatMap(file -> file.text().lines())
            .map(String::strip)
            .collect(Collectors.toSet());
    List<String> found = new ArrayList<>();
    for (ProgramFile file : files) {
      List<String> lines = file.text().lines().map(String::strip).toList();
      for (int index = 0; index < lines.size(); index++) {
        String line = lines.get(index);
        if (!line.isEmpty() && !shared.contains(line)) {
          String shown =
              line.length() > MOST_CHARACTERS ? line.substring(0, MOST_CHARACTERS) + "…" : line;
          found.add(file.path() + ":" + (index + 1) + ": " + shown);
        }
      }
    }
    return found;
  }

  /** Others wrote the stored paths, so none may lead out of the copy. */
  private boolean copyTo(Path folder) {
    Path copy = folder.toAbsolutePath().normalize();
    try {
      try (Stream<Path> earlier = Files.walk(Files.createDirectories(copy))) {
        for (Path each : earlier.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(each);
        }
      }
      for (ProgramFile file : stored) {
        Path target = copy.resolve(file.path()).normalize();
        if (!target.startsWith(copy)) {
          return false;
        }
        Files.createDirectories(target.getParent());
        Files.writeString(target, file.text());
      }
      return true;
    } catch (IOException readOnlyFolder) {
      return false;
    }
  }
}
