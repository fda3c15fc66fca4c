package dev.consort.cli.serving;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a secret where only its owner can read it. */
final class OwnersFile {
  private OwnersFile() {}

  static void write(Path file, String text) throws IOException {
    // A temporary file is its owner's alone from the start.
    Path draft = Files.createTempFile(file.getParent(), file.getFileName().toString(), ".draft");
    Files.writeString(draft, text);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
