package dev.consort.cli.project;

import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;

/** {@code consort check}. */
@Command(
    description = {
      "Report every error in the project, touching nothing.",
      "It compiles the program and reads the sources' files and tables."
    })
public final class CheckCommand extends ProjectCommand {
  @Override
  protected int run(Project project, Progress progress) {
    requireProgram();
    progress.now("checking");
    List<String> notes = new ArrayList<>();
    Program program = project.check(note -> notes.add("note: " + note));
    progress.close();
    List<String> counts = new ArrayList<>();
    for (Relation.Kind kind : Relation.Kind.values()) {
      long count = program.relations().stream().filter(each -> each.kind() == kind).count();
      counts.add(Reports.count(count, kind.name().toLowerCase(Locale.ROOT)));
    }
    terminal().println("ok: " + String.join(", ", counts));
    StatusNotes.print(notes, terminal());
    return Main.SUCCESS;
  }
}
