package dev.consort.cli;

import dev.consort.cli.project.ProjectCommand;
import dev.consort.cli.terminal.ErrorReport;
import dev.consort.cli.terminal.OutputFailure;
import dev.consort.cli.terminal.Terminal;
import dev.consort.project.catalog.Catalogs;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Runs one command line, and turns whatever goes wrong into a message and an exit code. */
public final class Main {
  public static final int SUCCESS = 0;
  public static final int FAILURE = 1;
  public static final int BAD_USAGE = 2;

  private Main() {}

  public static void main(String[] arguments) {
    List<String> named = Subcommands.neededFor(arguments);
    if (named.size() == 1 && Subcommands.create(named.get(0)) instanceof ProjectCommand) {
      preloadDriver();
    }
    System.exit(run(Terminal.system(), arguments));
  }

  /** Runs a command in this process, and gives its exit code. */
  public static int run(Terminal terminal, String... arguments) {
    var root = new ConsortCommand(terminal);
    int exit = SUCCESS;
    // Closing flushes, and a failure to flush never hides an earlier one.
    try (terminal) {
      exit = execute(root, arguments);
      return exit;
    } catch (ParameterException misuse) {
      new ErrorReport(terminal, terminal.directory()).print(Misuse.problem(misuse));
      return BAD_USAGE;
    } catch (Exception | StackOverflowError | OutOfMemoryError | LinkageError failure) {
      if (OutputFailure.isClosedPipe(failure)) {
        return exit;
      }
      root.errors().print(failure, root.debug);
      return FAILURE;
    }
  }

  /** The whole tree of commands, for help and for shell completion. */
  public static CommandLine commandLine(Terminal terminal) {
    return commandLine(new ConsortCommand(terminal), Subcommands.NAMES);
  }

  /** DuckDB's driver takes as long to initialise as picocli does, so the two run side by side. */
  private static void preloadDriver() {
    var loader =
        new Thread(
            () -> {
              try {
                Class.forName("org.duckdb.DuckDBDriver");
                Catalogs.warmUp();
              } catch (ClassNotFoundException | LinkageError failure) {
                // The command meets the same failure, and reports it, if it needs the driver.
              }
            });
    loader.setDaemon(true);
    loader.start();
  }

  private static int execute(ConsortCommand root, String[] arguments) throws Exception {
    CommandLine line = commandLine(root, Subcommands.neededFor(arguments));
    for (String argument : arguments) {
      // The JVM has already replaced the bytes that it could not decode.
      if (argument.indexOf('\uFFFD') >= 0) {
        throw new ParameterException(line, "an argument is not valid text in this locale");
      }
    }
    ParseResult parsed = line.parseArgs(arguments);
    if (CommandLine.printHelpIfRequested(parsed)) {
      return SUCCESS;
    }
    List<CommandLine> chain = parsed.asCommandLineList();
    CommandLine last = chain.get(chain.size() - 1);
    if (!(last.getCommand() instanceof Subcommand command)) {
      last.usage(last.getErr());
      return BAD_USAGE;
    }
    return command.runUnder(root, last);
  }

  private static CommandLine commandLine(ConsortCommand root, List<String> subcommands) {
    var line = new CommandLine(root);
    for (String name : subcommands) {
      var subcommand = new CommandLine(Subcommands.create(name));
      // A command's own options then come before those that it inherits.
      subcommand.getCommandSpec().usageMessage().sortOptions(false);
      line.addSubcommand(name, subcommand);
    }
    Terminal terminal = root.terminal;
    return line.setOut(new PrintWriter(terminal.out()))
        .setErr(terminal.err())
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(terminal.colours().out() ? Ansi.ON : Ansi.OFF))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false);
  }
}
