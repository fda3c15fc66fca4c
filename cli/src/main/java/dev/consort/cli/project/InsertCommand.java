package dev.consort.cli.project;

import dev.consort.algebra.program.Program;
import dev.consort.project.Facts;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import picocli.CommandLine.Command;

/** {@code consort insert}. */
@Command(
    customSynopsis = {
      "consort insert [OPTIONS] SOURCE FILE",
      "   or: consort insert [OPTIONS] FACT..."
    },
    description = {
      "Add rows to a kept source.",
      "FILE is in any format that a source may have, or - for standard input."
          + " A FACT is written as in a rule: 'note(7, \"x\")'."
    })
public final class InsertCommand extends RowsCommand {
  public InsertCommand() {
    super(1);
  }

  @Override
  Report writeArguments(Project project, WriteOptions options) {
    Program program = project.programToChange();
    return project.apply(
        "insert", () -> arguments.stream().map(fact -> Facts.insertion(program, fact)), options);
  }
}
