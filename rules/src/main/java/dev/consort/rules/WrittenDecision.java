package dev.consort.rules;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Attribution;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.rules.syntax.Statement;
import dev.consort.rules.syntax.StatementReader;
import java.util.ArrayList;
import java.util.List;

/** An acceptance or a rejection as it stands in a rule file. */
public record WrittenDecision(
    boolean accepts, ParsedRow row, Attribution attribution, Place place) {
  /** Those of a file that fit a relation of the program, in the file's order. */
  public static List<WrittenDecision> in(ProgramFile file, Program program) {
    List<Statement> statements = new ArrayList<>();
    if (file.text().contains("accept") || file.text().contains("reject")) {
      StatementReader.read(file, statements, new ArrayList<>());
    }
    List<WrittenDecision> found = new ArrayList<>();
    for (Statement statement : statements) {
      if (statement instanceof Statement.Decision decision) {
        program
            .relation(decision.row().name().text())
            .map(relation -> CurationText.subject(decision, relation))
            .ifPresent(
                row ->
                    found.add(
                        new WrittenDecision(
                            decision.accepts(),
                            row,
                            decision.attribution(),
                            decision.row().place())));
      }
    }
    return found;
  }
}
