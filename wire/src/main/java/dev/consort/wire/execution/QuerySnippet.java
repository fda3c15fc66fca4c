package dev.consort.wire.execution;

import dev.consort.algebra.program.Relation;
import dev.consort.wire.statements.Lexeme;
import java.util.ArrayList;
import java.util.List;

/**
 * A query that a statement has, or that was made for it.
 *
 * @param extra the relations that it reads besides the project's
 */
record QuerySnippet(List<Lexeme> lexemes, List<Relation> extra) {
  /** Of strings of SQL, lexemes and lists of those, in order. */
  static List<Lexeme> join(Object... parts) {
    List<Lexeme> lexemes = new ArrayList<>();
    for (Object part : parts) {
      if (part instanceof List<?> list) {
        lexemes.addAll(join(list.toArray()));
      } else {
        lexemes.add(part instanceof Lexeme lexeme ? lexeme : Lexeme.sql((String) part));
      }
    }
    return lexemes;
  }

  /** In brackets, so that a client's condition can add no clause. */
  static List<Lexeme> where(List<Lexeme> condition) {
    return condition.isEmpty() ? condition : join("WHERE", Lexeme.bracketed(condition));
  }

  /** Each value after a comma. */
  static List<Lexeme> following(List<List<Lexeme>> values) {
    return values.stream().flatMap(value -> join(",", bracketed(value)).stream()).toList();
  }

  private static Lexeme bracketed(List<Lexeme> value) {
    return isDefault(value) ? Lexeme.sql("NULL") : Lexeme.bracketed(value);
  }

  /** No column has another default than null. */
  static boolean isDefault(List<Lexeme> value) {
    return value.size() == 1 && value.get(0).is("default");
  }
}
