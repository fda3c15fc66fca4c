package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.tree.Identifier;
import java.util.List;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.ParserRuleContext;

/** A token as the parser is given it, and the ways back from its tree to what was written. */
@SuppressWarnings("serial")
final class ParserToken extends CommonToken {
  private final Token written;

  ParserToken(int type, Token written) {
    super(type, written.text());
    this.written = written;
  }

  static Token written(org.antlr.v4.runtime.Token token) {
    return ((ParserToken) token).written;
  }

  static Token first(ParserRuleContext rule) {
    return written(rule.start);
  }

  /** The name that a rule of one token holds. */
  static Identifier identifier(ParserRuleContext word) {
    return new Identifier(word.start.getText(), first(word).place());
  }

  /** The name that the tokens of a rule spell, with dots between its parts. */
  static Identifier qualified(ParserRuleContext name) {
    List<ParserRuleContext> words = name.getRuleContexts(ParserRuleContext.class);
    return words.size() <= 1
        ? identifier(name)
        : new Identifier(
            words.stream().map(word -> word.start.getText()).toList(), span(name, name));
  }

  /** From the start of one rule to the end of another, if they share a line. */
  static Place span(ParserRuleContext from, ParserRuleContext to) {
    Place first = first(from).place();
    Place last = written(to.stop).place();
    int length = last.column() + last.length() - first.column();
    return first.line() == last.line()
        ? new Place(first.file(), first.line(), first.column(), length)
        : first;
  }
}
