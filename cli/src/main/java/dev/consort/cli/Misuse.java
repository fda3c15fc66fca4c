package dev.consort.cli;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import java.util.Map;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words bad usage, and says what may have been meant. */
final class Misuse {
  private static final String BUILD = "`consort sync` builds the project and keeps it up to date";
  private static final String PREVIEW = "`consort plan` shows what `consort sync` would do";

  /** What people type from habit with other tools. */
  private static final Map<String, String> HABITS =
      Map.of(
          "build", BUILD,
          "run", BUILD,
          "update", BUILD,
          "sync --dry-run", PREVIEW,
          "version", "did you mean `consort --version`?");

  private Misuse() {}

  static Problem problem(ParameterException misuse) {
    var command = misuse.getCommandLine().getCommandSpec();
    String message = String.valueOf(misuse.getMessage()).replaceFirst("^Error: ", "");
    String help = "see `" + command.qualifiedName() + " --help`";
    if (misuse instanceof UnmatchedArgumentException unmatched) {
      String word = unmatched.getUnmatched().isEmpty() ? "" : unmatched.getUnmatched().get(0);
      if (word.startsWith("-")) {
        String spelling = Spelling.didYouMean(word, command.optionsMap().keySet(), help);
        help = HABITS.getOrDefault(command.name() + " " + word, spelling);
      } else if (!command.subcommands().isEmpty()) {
        message = "unknown command `" + word + "`";
        String spelling = Spelling.didYouMean(word, command.subcommands().keySet(), help);
        help = command.parent() == null ? HABITS.getOrDefault(word, spelling) : spelling;
      } else {
        message = "unexpected argument `" + word + "`";
        boolean takesOne = !command.positionalParameters().isEmpty();
        help = (takesOne ? "put quotes around an argument that has spaces, or " : "") + help;
      }
    }
    message = Character.toLowerCase(message.charAt(0)) + message.substring(1);
    return Problem.of(Problem.Category.SYNTAX, message).withHelp(help);
  }
}
