package dev.consort.wire.statements;

import dev.consort.wire.errors.SqlFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Goes through the lexemes of a statement. */
final class LexemeCursor {
  private final List<Lexeme> lexemes;
  private int position;

  LexemeCursor(List<Lexeme> lexemes) {
    this.lexemes = lexemes;
  }

  Lexeme peek() {
    return Lexeme.at(lexemes, position);
  }

  Lexeme take() {
    Lexeme next = peek();
    position = Math.min(position + 1, lexemes.size());
    return next;
  }

  boolean hasMore() {
    return position < lexemes.size();
  }

  boolean sees(String... words) {
    return IntStream.range(0, words.length)
        .allMatch(index -> Lexeme.at(lexemes, position + index).is(words[index]));
  }

  /** Passes these words, if they all come next. */
  boolean accept(String... words) {
    boolean found = sees(words);
    position += found ? words.length : 0;
    return found;
  }

  /** Passes one of these words, if it comes next. */
  boolean acceptAny(String... words) {
    boolean found = peek().is(words);
    position += found ? 1 : 0;
    return found;
  }

  void expect(String... words) {
    if (!accept(words)) {
      throw expected("`" + String.join(" ", words).toUpperCase(Locale.ROOT) + "`");
    }
  }

  Lexeme name() {
    if (!peek().isName()) {
      throw expected("a name");
    }
    return take();
  }

  /** A name with any dots as one lexeme, less the schema {@code public}. */
  Lexeme dottedName() {
    Lexeme first = name();
    StringBuilder whole = new StringBuilder(first.text());
    while (accept(".")) {
      whole.append('.').append(name().text());
    }
    String text = whole.toString().replaceFirst("^public\\.", "");
    return new Lexeme(Lexeme.Kind.NAME, text, first.offset(), List.of());
  }

  /** A bracketed list of names, if one comes next. */
  List<Lexeme> names() {
    if (!peek().is("(")) {
      return List.of();
    }
    List<Lexeme> names = new ArrayList<>();
    for (List<Lexeme> item : Lexeme.items(take().inside())) {
      if (item.size() > 1 || !item.get(0).isName()) {
        throw item.get(0).error("expected a list of column names");
      }
      names.add(item.get(0));
    }
    return names;
  }

  /** At least one lexeme: those before the first of these clauses, or all that are left. */
  List<Lexeme> until(String... clauses) {
    int start = position;
    while (hasMore() && !(peek().is(clauses) && startsClause())) {
      position++;
    }
    if (position == start) {
      throw expected("more");
    }
    return lexemes.subList(start, position);
  }

  /** As {@link #until}, after a word that may be missing. */
  List<Lexeme> clause(String word, String... next) {
    return accept(word) ? until(next) : List.of();
  }

  void requireEnd() {
    if (hasMore()) {
      throw peek().error("unexpected `" + peek().text() + "`");
    }
  }

  SqlFailure expected(String what) {
    return Lexeme.at(lexemes, Math.min(position, lexemes.size() - 1)).error("expected " + what);
  }

  private boolean startsClause() {
    return !Lexeme.at(lexemes, position - 1).is(".", "as", "distinct")
        && (!peek().is("on") || sees("on", "conflict"));
  }
}
