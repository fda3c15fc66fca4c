package dev.consort.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The project of {@code consort init}, edited as its comment says so that `hop` is kept. */
public final class Starter {
  private Starter() {}

  public static void withKeptRows(Path folder) {
    Run.in(folder.getParent(), "init", folder.getFileName().toString()).succeeded();
    try {
      Path program = folder.resolve("main.dl");
      Files.writeString(program, Files.readString(program).replace(" from \"hops.csv\"", ""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
