package dev.consort.rules.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Reads the tokens of one file as names and texts, and says where they stand. */
record Spans(String file) {
  Name name(Token token) {
    return new Name(token.getText(), place(token));
  }

  Place place(Token token) {
    return span(token, token);
  }

  Place place(ParserRuleContext context) {
    boolean onOneLine = context.start.getLine() == context.stop.getLine();
    return span(context.start, onOneLine ? context.stop : context.start);
  }

  private Place span(Token first, Token last) {
    int length = Math.max(1, last.getStopIndex() - first.getStartIndex() + 1);
    return new Place(file, first.getLine(), first.getCharPositionInLine() + 1, length);
  }

  String text(Token quoted) {
    return Texts.unquote(quoted.getText(), place(quoted));
  }

  ConsortException misplaced(ParserRuleContext what, String message, String help) {
    return Problem.of(Problem.Category.SYNTAX, message).at(place(what)).withHelp(help).exception();
  }

  ConsortException tooDeep(Token at) {
    return Limits.exceeded("this expression", Limits.DEPTH, "levels", place(at)).exception();
  }
}
