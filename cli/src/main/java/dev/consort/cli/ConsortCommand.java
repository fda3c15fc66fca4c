package dev.consort.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.consort.cli.terminal.ErrorReport;
import dev.consort.cli.terminal.Terminal;
import dev.consort.project.Project;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;

/** The options that every command takes, before or after its name. */
@Command(
    name = "consort",
    description = "Keeps derived data true while everything under it changes.",
    synopsisSubcommandLabel = "COMMAND",
    versionProvider = ConsortCommand.Version.class,
    sortOptions = false,
    footer = "%nExit codes: 0 success, 1 bad input or a failed check, 2 bad usage.")
final class ConsortCommand {
  final Terminal terminal;

  @Option(
      names = "-C",
      paramLabel = "DIR",
      scope = INHERIT,
      description = "Run as if started in this folder.")
  @Nullable Path directory;

  @Option(
      names = "--db",
      paramLabel = "URL",
      scope = INHERIT,
      description = "The project's database (default: embedded).")
  @Nullable String database;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      scope = INHERIT,
      description = "The project's schema in a server database.")
  @Nullable String schema;

  @Option(names = "--debug", scope = INHERIT, description = "Show the stack trace of an error.")
  boolean debug;

  @Option(
      names = "--json-errors",
      scope = INHERIT,
      description = "Print a failure as one line of JSON.")
  boolean jsonErrors;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  @Nullable Project served;

  private @Nullable ErrorReport errors;

  ConsortCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  Path folder() {
    return directory == null ? terminal.directory() : terminal.directory().resolve(directory);
  }

  ErrorReport errors() {
    if (errors == null) {
      errors = new ErrorReport(terminal, folder());
    }
    return errors;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"consort " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
