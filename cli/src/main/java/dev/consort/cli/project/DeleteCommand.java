package dev.consort.cli.project;

import dev.consort.algebra.program.Program;
import dev.consort.project.Facts;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import picocli.CommandLine.Command;

/** {@code consort delete}. */
@Command(
    customSynopsis = {
      "consort delete [OPTIONS] SOURCE FILE",
      "   or: consort delete [OPTIONS] PATTERN..."
    },
    description = {
      "Remove rows from a kept source.",
      "Each line of FILE (- for standard input) removes one copy. A PATTERN such as"
          + " 'sale(month: 3)' removes every row that matches. A row that is not there is an error."
    })
public final class DeleteCommand extends RowsCommand {
  public DeleteCommand() {
    super(-1);
  }

  @Override
  Report writeArguments(Project project, WriteOptions options) {
    Program program = project.programToChange();
    return project.delete(
        arguments.stream().map(text -> Facts.pattern(program, text)).toList(), options);
  }
}
