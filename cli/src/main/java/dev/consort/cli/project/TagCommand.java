package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.Tag;
import dev.consort.project.WriteOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort tag}. */
@Command(description = "Name a version and keep it, or list the names.")
public final class TagCommand extends ProjectCommand {
  @Parameters(arity = "0..1", paramLabel = "NAME")
  @Nullable String name;

  @Option(
      names = "--at",
      paramLabel = "VERSION",
      description = "Name this version, and not the latest.")
  @Nullable String at;

  @Option(
      names = "--delete",
      description = "Remove the name. Its version goes too, if nothing else keeps it.")
  boolean deletes;

  @Mixin AuthorOption author = new AuthorOption();
  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    if (name == null ? at != null || deletes : at != null && deletes) {
      throw misuse(name == null ? "expected the tag's NAME" : "--delete takes no --at");
    }
    ProjectHistory history = project.history();
    List<Tag> tags;
    if (name == null) {
      tags = history.tags();
    } else if (deletes) {
      tags = List.of(history.untag(name));
    } else {
      WriteOptions options = author.sign(WriteOptions.DEFAULT, terminal());
      tags = List.of(at == null ? history.tag(name, options) : history.tag(name, at, options));
    }
    progress.close();
    if (name != null && format.or(OutputFormat.TABLE) == OutputFormat.TABLE) {
      terminal()
          .println(
              name
                  + (deletes ? " no longer names" : " names")
                  + " version "
                  + tags.get(0).version());
      return Main.SUCCESS;
    }
    try (RowWriter out =
        terminal()
            .rows(format.or(OutputFormat.TABLE), List.of("name", "version", "author", "time"))) {
      tags.forEach(tag -> out.write(List.of(tag.name(), tag.version(), tag.author(), tag.time())));
    }
    return Main.SUCCESS;
  }
}
