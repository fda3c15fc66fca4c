package dev.consort.cli;

import dev.consort.cli.project.ProjectCommand;
import dev.consort.cli.project.QueryCommand;
import dev.consort.cli.serving.Forwarding;
import dev.consort.cli.serving.ServeCommand;
import dev.consort.cli.terminal.ErrorReport;
import dev.consort.cli.terminal.OutputFailure;
import dev.consort.cli.terminal.Terminal;
import dev.consort.project.Project;
import dev.consort.project.WarmUp;
import dev.consort.server.http.Errors;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
    Terminal terminal = Terminal.system();
    int exit = forward(terminal, arguments);
    if (exit == Forwarding.NOT_SERVED) {
      Object command = command(arguments);
      if (command instanceof ProjectCommand) {
        WarmUp.begin(FolderArgument.guess(terminal.directory(), arguments));
      }
      if (command instanceof QueryCommand) {
        WarmUp.beginForQuery();
      }
      exit = run(new ConsortCommand(terminal), arguments);
    }
    System.exit(exit);
  }

  /** Runs a command in the project's server or else in this process, and gives its exit code. */
  public static int run(Terminal terminal, String... arguments) {
    int exit = forward(terminal, arguments);
    return exit == Forwarding.NOT_SERVED ? run(new ConsortCommand(terminal), arguments) : exit;
  }

  /** Runs a command that was forwarded to this server, unless it is for another project. */
  public static int runServed(Project project, Terminal terminal, String... arguments) {
    var root = new ConsortCommand(terminal);
    root.served = project;
    return run(root, arguments);
  }

  private static int forward(Terminal terminal, String[] arguments) {
    Object command = command(arguments);
    if (!(command instanceof ProjectCommand) || command instanceof ServeCommand) {
      return Forwarding.NOT_SERVED;
    }
    try {
      return Forwarding.run(
          terminal, FolderArgument.guess(terminal.directory(), arguments), arguments);
    } catch (RuntimeException failure) {
      if (OutputFailure.isClosedPipe(failure)) {
        return SUCCESS;
      }
      new ErrorReport(terminal, terminal.directory()).print(failure, false);
      return FAILURE;
    }
  }

  private static @Nullable Object command(String[] arguments) {
    List<String> named = Subcommands.neededFor(arguments);
    return named.size() == 1 ? Subcommands.create(named.get(0)) : null;
  }

  private static int run(ConsortCommand root, String[] arguments) {
    Terminal terminal = root.terminal;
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
      if (root.jsonErrors) {
        terminal.err().println(Errors.json(ErrorReport.problems(failure)));
        terminal.err().flush();
      } else {
        root.errors().print(failure, root.debug);
      }
      return FAILURE;
    }
  }

  /** The whole tree of commands, for help and for shell completion. */
  public static CommandLine commandLine(Terminal terminal) {
    return commandLine(new ConsortCommand(terminal), Subcommands.NAMES);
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
