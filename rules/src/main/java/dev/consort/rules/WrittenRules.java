package dev.consort.rules;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.WrittenStatement;
import dev.consort.algebra.program.WrittenStatement.Kind;
import dev.consort.rules.checking.Author;
import dev.consort.rules.syntax.Expression;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import dev.consort.rules.syntax.StatementReader;
import java.util.ArrayList;
import java.util.List;

/** Finds what a rule file says of each relation, in its author's own layout. */
public final class WrittenRules {
  private record Subjects(Kind kind, List<Name> names) {
    static Subjects of(Kind kind, Name name) {
      return new Subjects(kind, List.of(name));
    }
  }

  private WrittenRules() {}

  /**
   * Each statement of a file that has no mistakes, once per relation that it is about.
   *
   * @param peer who published the file, or the empty text for this project's own
   */
  public static List<WrittenStatement> in(ProgramFile file, String peer) {
    Author author = new Author(peer, List.of());
    List<WrittenStatement> written = new ArrayList<>();
    StatementReader.readAsWritten(
        file,
        (statement, text) -> {
          Subjects subjects = subjects(statement);
          if (subjects.names().isEmpty()) {
            written.add(new WrittenStatement("", subjects.kind(), Place.of(file.path()), text));
          }
          subjects.names().stream()
              .map(
                  name ->
                      new WrittenStatement(
                          Relation.nodeOf(author.qualify(name.text())),
                          subjects.kind(),
                          subjects.names().get(0).place(),
                          text))
              .distinct()
              .forEach(written::add);
        });
    return written;
  }

  private static Subjects subjects(Statement statement) {
    if (statement instanceof Statement.Declaration declaration) {
      return Subjects.of(Kind.DECLARATION, declaration.name());
    } else if (statement instanceof Statement.Clause clause) {
      return new Subjects(
          clause.body().isEmpty() ? Kind.FACT : Kind.RULE,
          clause.heads().stream().map(Expression.Call::name).toList());
    } else if (statement instanceof Statement.Decision decision) {
      return Subjects.of(Kind.DECISION, decision.row().name());
    } else if (statement instanceof Statement.Distrust distrust) {
      return Subjects.of(Kind.POLICY, distrust.rows().name());
    } else if (statement instanceof Statement.Key key) {
      return Subjects.of(Kind.POLICY, key.relation());
    } else if (statement instanceof Statement.Preference preference
        && preference.relation() != null) {
      return Subjects.of(Kind.POLICY, preference.relation());
    } else if (statement instanceof Statement.Assertion assertion) {
      return Subjects.of(Kind.POLICY, assertion.relation());
    } else if (statement instanceof Statement.Share share) {
      return Subjects.of(Kind.POLICY, share.relation());
    }
    return new Subjects(Kind.POLICY, List.of());
  }
}
