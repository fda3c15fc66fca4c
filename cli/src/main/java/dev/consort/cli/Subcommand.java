package dev.consort.cli;

import dev.consort.cli.terminal.ErrorReport;
import dev.consort.cli.terminal.Terminal;
import dev.consort.formats.Input;
import dev.consort.project.Project;
import dev.consort.project.folder.Settings;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/**
 * What a command extends; {@link Subcommands} lists them. A command that only groups others, as
 * picocli's {@code subcommands}, need not.
 *
 * <p>For bad input, throw a {@code ConsortException} or a {@code FormatException}; for bad usage,
 * {@link #misuse}.
 */
public abstract class Subcommand {
  private @Nullable ConsortCommand root;
  private @Nullable CommandLine line;

  /** Does the work, and gives the exit code. */
  protected abstract int run() throws Exception;

  protected final Terminal terminal() {
    return root().terminal;
  }

  /** The project's folder, and the one that paths on the command line start from. */
  protected final Path folder() {
    return root().folder();
  }

  /** The file, the URL or, for {@code -}, the standard input that an argument names. */
  protected final Input input(String argument) {
    return Input.of(argument, folder(), terminal().in());
  }

  /** The project's file, overridden by the environment and then by the options. */
  protected final Settings settings() {
    return Settings.read(folder())
        .withEnvironment(terminal().environment())
        .with(root().database, root().schema);
  }

  /** The open project of the server that this command is running in, if it is. */
  protected final Optional<Project> served() {
    return Optional.ofNullable(root().served);
  }

  /** Prints errors, for a command that goes on after one. */
  protected final ErrorReport errors() {
    return root().errors();
  }

  protected final ParameterException misuse(String message) {
    return new ParameterException(Objects.requireNonNull(line), message);
  }

  final int runUnder(ConsortCommand parent, CommandLine parsed) throws Exception {
    root = parent;
    line = parsed;
    return run();
  }

  private ConsortCommand root() {
    return Objects.requireNonNull(root);
  }
}
