package dev.consort.cli;

import dev.consort.cli.join.JoinCommand;
import java.util.List;

/** The list of subcommands. To add one, give it a name and a case. */
final class Subcommands {
  /** In the order of the help. */
  static final List<String> NAMES =
      List.of(
          "join",
          "completion", //
          "help");

  private Subcommands() {}

  static Object create(String name) {
    return switch (name) {
      case "join" -> new JoinCommand();
      case "completion" -> new CompletionCommand();
      case "help" -> new HelpCommand();
      default -> throw new IllegalArgumentException("no such command: " + name);
    };
  }

  /** The command that the arguments name, or else all: loading each costs start-up time. */
  static List<String> neededFor(String[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      String argument = arguments[i];
      if (List.of("-C", "--db", "--schema").contains(argument)) {
        i++;
      } else if (List.of("-h", "--help").contains(argument)) {
        break;
      } else if (!argument.startsWith("-")) {
        return NAMES.contains(argument) ? List.of(argument) : NAMES;
      }
    }
    return NAMES;
  }
}
