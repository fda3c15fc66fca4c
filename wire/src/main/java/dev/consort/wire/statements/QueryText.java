package dev.consort.wire.statements;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.Answer;
import dev.consort.wire.errors.SqlFailure;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lexemes written out on one line for the compiler, and the way back to the client's text. */
public final class QueryText {
  /** Writes what the compiler does not know. */
  public interface Substitutes {
    /** The SQL that stands for a parameter. */
    String parameter(Lexeme parameter);

    /** The SQL for a function of the session, such as {@code version()}, if this is one. */
    @Nullable String function(String name, @Nullable List<Lexeme> arguments);
  }

  private final Substitutes substitutes;
  private final StringBuilder text = new StringBuilder();
  private final NavigableMap<Integer, Integer> offsets = new TreeMap<>();

  public QueryText(List<Lexeme> query, Substitutes substitutes) {
    this.substitutes = substitutes;
    write(query);
  }

  /** A string that keeps its line breaks, and has none. */
  public static String literal(String value) {
    String quoted = "'" + value.replace("'", "''") + "'";
    return value.indexOf('\n') < 0 && value.indexOf('\r') < 0
        ? quoted
        : "E" + quoted.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
  }

  public static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public ProgramFile file() {
    return new ProgramFile(Answer.FILE, text.toString());
  }

  /** A failure of this text, at its place in the client's. */
  public SqlFailure locate(ConsortException failure) {
    Place place = failure.problems().get(0).place();
    if (!place.file().equals(Answer.FILE) || place.line() != 1 || place.column() == 0) {
      return SqlFailure.of(failure);
    }
    Map.Entry<Integer, Integer> lexeme =
        offsets.floorEntry(text.offsetByCodePoints(0, place.column() - 1));
    return SqlFailure.of(failure).at(lexeme == null ? SqlFailure.NOWHERE : lexeme.getValue());
  }

  private void write(List<Lexeme> lexemes) {
    boolean inSelectList = false;
    for (int at = 0; at < lexemes.size(); at++) {
      Lexeme lexeme = lexemes.get(at);
      if (lexeme.offset() != SqlFailure.NOWHERE) {
        offsets.put(text.length(), lexeme.offset());
      }
      if (lexeme.is("select", "from", "where", "order", "group")) {
        inSelectList = lexeme.is("select");
      }
      int name = lexeme.is("pg_catalog") && Lexeme.at(lexemes, at + 1).is(".") ? at + 2 : at;
      Lexeme brackets = Lexeme.at(lexemes, name + 1);
      String value =
          Lexeme.at(lexemes, name).kind() == Lexeme.Kind.WORD
                  && !Lexeme.at(lexemes, at - 1).is(".", "as")
              ? substitutes.function(
                  lexemes.get(name).text(), brackets.is("(") ? brackets.inside() : null)
              : null;
      if (value == null) {
        write(lexeme);
        continue;
      }
      boolean startsItem = inSelectList && Lexeme.at(lexemes, at - 1).is("select", ",");
      at = brackets.is("(") ? name + 1 : name;
      text.append(value).append(' ');
      if (startsItem && Lexeme.at(lexemes, at + 1).is(",", "from", "")) {
        text.append("AS ").append(quoted(lexemes.get(name).text())).append(' ');
      }
    }
  }

  private void write(Lexeme lexeme) {
    text.append(
        switch (lexeme.kind()) {
          case WORD, NUMBER, SYMBOL, GROUP -> lexeme.text();
          case NAME -> quoted(lexeme.text());
          case STRING -> literal(lexeme.text());
          case PARAMETER -> substitutes.parameter(lexeme);
        });
    if (lexeme.kind() == Lexeme.Kind.GROUP) {
      write(lexeme.inside());
      text.append(lexeme.is("(") ? ')' : ']');
    }
    text.append(' ');
  }
}
