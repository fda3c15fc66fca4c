package dev.consort.sql.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.tree.Identifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A token, or a bracketed run of tokens.
 *
 * @param text a word in lower case, the value of a quoted name or string, or the opening bracket
 * @param inside what a group holds
 * @param end where a group closes, or where a string's opening quote does
 */
record Token(Kind kind, String text, Place place, List<Token> inside, Place end) {
  /** What lies before the first token of a list and after its last. */
  static final Token EDGE = of(Kind.SYMBOL, "", Place.NOWHERE);

  enum Kind {
    /** Unquoted: a keyword or a name. */
    WORD,
    NAME,
    STRING,
    NUMBER,
    SYMBOL,
    /** {@code (…)}, {@code […]} or {@code CASE … END}. */
    GROUP
  }

  static Token of(Kind kind, String text, Place place) {
    return new Token(kind, text, place, List.of(), place);
  }

  static Token at(List<Token> tokens, int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : EDGE;
  }

  /** Whether it is one of these words, symbols or opening brackets, unquoted. */
  boolean is(String... texts) {
    return kind != Kind.NAME && kind != Kind.STRING && List.of(texts).contains(text);
  }

  boolean isWordOrName() {
    return kind == Kind.WORD || kind == Kind.NAME;
  }

  /** Another token in the same place. */
  Token as(Kind otherKind, String otherText) {
    return of(otherKind, otherText, place);
  }

  String upperCase() {
    return text.toUpperCase(Locale.ROOT);
  }

  /** The names between the commas of a group. */
  List<Identifier> names() {
    List<Identifier> names = new ArrayList<>();
    for (int i = 0; i <= inside.size(); i += 2) {
      if (!at(inside, i).isWordOrName() || !at(inside, i + 1).is(",", "")) {
        throw (i < inside.size() ? inside.get(i) : this).error("expected a list of column names");
      }
      names.add(new Identifier(inside.get(i).text(), inside.get(i).place()));
    }
    return names;
  }

  String closer() {
    return is("(") ? ")" : is("[") ? "]" : "end";
  }

  ConsortException error(String message) {
    return Problem.of(Category.SYNTAX, message).at(place).exception();
  }

  ConsortException unsupported(String what) {
    return Problem.of(Category.UNSUPPORTED, what + " is not supported").at(place).exception();
  }
}
