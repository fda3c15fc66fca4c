package dev.consort.wire.statements;

import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A token, or a bracketed run of tokens.
 *
 * @param text a word in lower case, the value of a name or a string, a parameter's digits, or the
 *     opening bracket
 * @param offset where it starts in the client's text
 */
public record Lexeme(Kind kind, String text, int offset, List<Lexeme> inside) {
  /** What lies before the first of a list, and after the last. */
  static final Lexeme EDGE = new Lexeme(Kind.SYMBOL, "", SqlFailure.NOWHERE, List.of());

  /** What a lexeme is. */
  public enum Kind {
    /** Unquoted: a keyword or a name. */
    WORD,
    NAME,
    STRING,
    NUMBER,
    PARAMETER,
    /** Also any SQL that the server adds. */
    SYMBOL,
    GROUP
  }

  /** SQL that the client did not write. */
  public static Lexeme sql(String text) {
    return new Lexeme(Kind.SYMBOL, text, SqlFailure.NOWHERE, List.of());
  }

  public static Lexeme name(String text) {
    return new Lexeme(Kind.NAME, text, SqlFailure.NOWHERE, List.of());
  }

  public static Lexeme bracketed(List<Lexeme> inside) {
    return new Lexeme(Kind.GROUP, "(", SqlFailure.NOWHERE, inside);
  }

  public static Lexeme at(List<Lexeme> lexemes, int index) {
    return index >= 0 && index < lexemes.size() ? lexemes.get(index) : EDGE;
  }

  /** The runs between commas. */
  public static List<List<Lexeme>> items(List<Lexeme> lexemes) {
    List<List<Lexeme>> items = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= lexemes.size(); end++) {
      if (end == lexemes.size() || lexemes.get(end).is(",")) {
        if (end == start) {
          throw at(lexemes, Math.min(end, lexemes.size() - 1)).error("a list lacks an item");
        }
        items.add(lexemes.subList(start, end));
        start = end + 1;
      }
    }
    return items;
  }

  /** Whether it is one of these words, symbols or opening brackets, unquoted. */
  public boolean is(String... texts) {
    if (kind == Kind.WORD || kind == Kind.SYMBOL || kind == Kind.GROUP) {
      for (String other : texts) {
        if (text.equals(other)) {
          return true;
        }
      }
    }
    return false;
  }

  public boolean startsQuery() {
    return is("select", "with", "values", "table", "(");
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.NAME;
  }

  /** For a parameter: its place among them, from 0. */
  public int parameter() {
    return Integer.parseInt(text) - 1;
  }

  /** Itself and all inside it. */
  public Stream<Lexeme> parts() {
    return Stream.concat(Stream.of(this), inside.stream().flatMap(Lexeme::parts));
  }

  public SqlFailure error(String message) {
    return SqlState.SYNTAX.saying(message).at(offset);
  }

  public SqlFailure unsupported(String what) {
    return SqlState.NOT_SUPPORTED.saying(what + " is not supported").at(offset);
  }

  String upperCase() {
    return text.toUpperCase(Locale.ROOT);
  }
}
