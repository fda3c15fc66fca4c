package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The file that an argument names. A pipe or a download is first copied whole, so that the project
 * is not locked while it trickles in, and so that it may come from this same project.
 */
record ArgumentFile(String name, Path path, boolean isCopy) implements AutoCloseable {
  static ArgumentFile of(String argument, Path folder, Terminal terminal) throws IOException {
    Input input = Input.of(argument, folder, terminal.in());
    if (input.name().equals(argument) && !argument.contains("://")) {
      Path path = folder.resolve(argument);
      if (Files.isRegularFile(path)) {
        return new ArgumentFile(argument, path, false);
      }
      if (!Files.exists(path) && Files.exists(terminal.directory().resolve(argument))) {
        throw Problem.of(Problem.Category.INPUT, "there is no file " + path)
            .withHelp("paths start from the folder that `-C` names")
            .exception();
      }
    }
    try (InputStream in = input.open()) {
      Path copy = Files.createTempFile("consort", ".input");
      copy.toFile().deleteOnExit();
      try (var out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      } catch (IOException failure) {
        throw FormatException.unreadable(input.name(), 0, failure);
      }
      return new ArgumentFile(input.name(), copy, true);
    }
  }

  @Override
  public void close() throws IOException {
    if (isCopy) {
      Files.delete(path);
    }
  }
}
