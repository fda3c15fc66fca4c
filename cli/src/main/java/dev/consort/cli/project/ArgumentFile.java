package dev.consort.cli.project;

import dev.consort.algebra.errors.Problem;
import dev.consort.cli.terminal.Caller;
import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import dev.consort.formats.TemporaryFiles;
import dev.consort.project.sources.FileSources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The file that an argument names. A pipe or a download is first copied whole, so that the project
 * is not locked while it trickles in, and so that it may come from this same project.
 */
record ArgumentFile(Input input, Path path, boolean isCopy) implements AutoCloseable {
  static ArgumentFile of(String argument, Path folder, Terminal terminal) throws IOException {
    Input input = Input.of(argument, folder, terminal.in());
    if (input.name().equals(argument) && !argument.contains("://")) {
      Path path = folder.resolve(argument);
      Optional<Caller> caller = terminal.caller();
      if (caller.isPresent() && differsByProcess(path)) {
        return copyOf(new Input(argument, () -> caller.get().open(path)));
      }
      if (Files.isRegularFile(path)) {
        return new ArgumentFile(Input.file(path, argument), path, false);
      }
      if (!Files.exists(path) && Files.exists(terminal.directory().resolve(argument))) {
        throw Problem.of(Problem.Category.INPUT, "there is no file " + path)
            .withHelp("paths start from the folder that `-C` names")
            .exception();
      }
    }
    return copyOf(input);
  }

  /** As {@code /dev/stdin} does, and the {@code /dev/fd/63} that a shell makes of {@code <(…)}. */
  private static boolean differsByProcess(Path path) {
    return path.normalize().startsWith("/dev") || path.normalize().startsWith("/proc");
  }

  private static ArgumentFile copyOf(Input input) throws IOException {
    try (InputStream in = input.open()) {
      Path copy = TemporaryFiles.create();
      try (var out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      } catch (IOException failure) {
        TemporaryFiles.delete(copy);
        throw FormatException.unreadable(input.name(), 0, failure);
      }
      return new ArgumentFile(Input.copy(copy, input.name(), input.encoding()), copy, true);
    }
  }

  /** Runs a reader, and fails if the file changes meanwhile, as one still being written does. */
  void whileUnchanged(Runnable reader) {
    if (isCopy) {
      reader.run();
    } else {
      FileSources.whileUnchanged(path, input.name(), reader);
    }
  }

  @Override
  public void close() throws IOException {
    if (isCopy) {
      TemporaryFiles.delete(path);
    }
  }
}
