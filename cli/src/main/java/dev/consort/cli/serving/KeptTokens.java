package dev.consort.cli.serving;

import dev.consort.server.http.Tokens;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The tokens that a server makes for itself. They outlast it, so that open pages go on working. */
final class KeptTokens {
  private static final String NAME = ".consort/tokens";

  private KeptTokens() {}

  static Path file(Path project) {
    return project.resolve(NAME);
  }

  /**
   * Those of the last time, if they are still secret, and otherwise new ones.
   *
   * @param notes is told why they were replaced
   */
  static Tokens load(Path project, Consumer<String> notes) throws IOException {
    Path file = file(project);
    if (Files.notExists(file)) {
      return renew(project);
    }
    boolean isSecret = isOwnersAlone(file);
    Optional<Tokens> kept = isSecret ? read(file) : Optional.empty();
    if (kept.isPresent()) {
      return kept.get();
    }
    notes.accept(
        "the tokens are new, since " + NAME + (isSecret ? " was damaged" : " was open to others"));
    return renew(project);
  }

  static Tokens renew(Path project) throws IOException {
    Tokens tokens = new Tokens(Tokens.fresh(), Tokens.fresh());
    OwnersFile.write(file(project), tokens.full() + "\n" + tokens.readOnly() + "\n");
    // A project that `init` did not make has nothing else to keep them out of a commit.
    Path ignored = file(project).resolveSibling(".gitignore");
    if (Files.notExists(ignored)) {
      Files.writeString(ignored, "*\n");
    }
    return tokens;
  }

  private static Optional<Tokens> read(Path file) throws IOException {
    List<String> lines = Files.readAllLines(file, StandardCharsets.ISO_8859_1);
    return lines.size() == 2
            && lines.stream().distinct().filter(line -> line.matches("[0-9a-f]{48}")).count() == 2
        ? Optional.of(new Tokens(lines.get(0), lines.get(1)))
        : Optional.empty();
  }

  private static boolean isOwnersAlone(Path file) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    return view == null
        || PosixFilePermissions.fromString("rwx------")
            .containsAll(view.readAttributes().permissions());
  }
}
