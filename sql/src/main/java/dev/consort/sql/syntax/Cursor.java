package dev.consort.sql.syntax;

import dev.consort.sql.tree.Identifier;
import java.util.ArrayList;
import java.util.List;

/** Goes through the words of a statement. */
final class Cursor {
  private final List<Token> tokens;
  private int position;

  Cursor(List<Token> tokens) {
    this.tokens = tokens;
  }

  /** Passes these words, if they all come next. */
  boolean accept(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!Token.at(tokens, position + i).is(words[i])) {
        return false;
      }
    }
    position += words.length;
    return true;
  }

  Token peek() {
    return Token.at(tokens, position);
  }

  Token take() {
    Token token = peek();
    position = Math.min(position + 1, tokens.size());
    return token;
  }

  /** The tokens before the first of these words, or all that are left. */
  List<Token> takeUntil(String... words) {
    int start = position;
    while (hasMore() && !peek().is(words)) {
      position++;
    }
    return tokens.subList(start, position);
  }

  boolean hasMore() {
    return position < tokens.size();
  }

  void requireEnd() {
    if (hasMore()) {
      throw peek().error("expected `;`");
    }
  }

  /** The next token, or the last: where to point if something is missing. */
  Token nearest() {
    return tokens.get(Math.min(position, tokens.size() - 1));
  }

  /** A name of at most so many parts, less the schema {@code public}, in the place of its last. */
  Identifier name(String what, int mostParts) {
    List<String> parts = new ArrayList<>();
    Token part;
    do {
      part = peek();
      if (!part.isWordOrName() || part.is("as") || parts.size() == mostParts) {
        throw nearest().error("expected the " + what + "'s name");
      }
      parts.add(take().text());
    } while (accept("."));
    boolean inPublic = parts.size() > 1 && parts.get(0).equals("public");
    return new Identifier(parts.subList(inPublic ? 1 : 0, parts.size()), part.place());
  }
}
