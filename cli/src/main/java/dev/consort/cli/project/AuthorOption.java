package dev.consort.cli.project;

import dev.consort.cli.terminal.Terminal;
import dev.consort.project.Authorship;
import dev.consort.project.WriteOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --author}, for the commands that leave a name in the history. */
final class AuthorOption {
  @Option(
      names = "--author",
      paramLabel = "NAME",
      description = "Who the log is to name. Default: CONSORT_AUTHOR, or your user name.")
  @Nullable String author;

  WriteOptions sign(WriteOptions options, Terminal terminal) {
    return options.by(author == null ? Authorship.in(terminal.environment()) : author);
  }
}
