package dev.consort.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Picocli's own cannot inherit {@code --help}, as every command here does. */
@Command(description = "Show the help of a command.")
final class HelpCommand extends Subcommand {
  @Parameters(paramLabel = "COMMAND")
  List<String> names = new ArrayList<>();

  @Override
  protected int run() {
    CommandLine line = Main.commandLine(terminal());
    for (String name : names) {
      line = line.getSubcommands().get(name);
      if (line == null) {
        throw misuse("unknown command `" + name + "`");
      }
    }
    line.usage(line.getOut());
    return Main.SUCCESS;
  }
}
