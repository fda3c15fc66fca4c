package dev.consort.cli;

import java.util.Locale;
import java.util.regex.Pattern;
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
    String script = AutoComplete.bash("consort", Main.commandLine(terminal()));
    // picocli offers choices as Java spells them, and takes every argument for something but a
    // file.
    terminal()
        .println(
            Pattern.compile("(?<=_option_args=\\()[^)]*")
                .matcher(script.replace("type compopt &>/dev/null && compopt +o default", ""))
                .replaceAll(choices -> choices.group().toLowerCase(Locale.ROOT)));
    return Main.SUCCESS;
  }
}
