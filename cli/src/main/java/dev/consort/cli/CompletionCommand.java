package dev.consort.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    description = {
      "Print a completion script for bash and zsh.",
      "To use it, run: source <(consort completion)"
    })
final class CompletionCommand extends Subcommand {
  @Override
  protected int run() {
    terminal().println(AutoComplete.bash("consort", Main.commandLine(terminal())));
    return Main.SUCCESS;
  }
}
