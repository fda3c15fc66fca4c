package dev.consort.rules.syntax;

import dev.consort.rules.grammar.DatalogParser;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.IntervalSet;

/** The generated parser, made to stop at a statement's first mistake and at the limits. */
final class StrictParser extends DatalogParser {
  private final Spans spans;
  private Token first;
  private int depth;

  StrictParser(TokenStream tokens, Spans spans) {
    super(tokens);
    this.spans = spans;
    first = tokens.LT(1);
    removeErrorListeners();
    setErrorHandler(new StopAtOnce());
    getInterpreter().setPredictionMode(PredictionMode.SLL);
  }

  /** Forgets the last statement, however that ended. */
  void begin() {
    first = getCurrentToken();
    depth = 0;
    setContext(null);
    setState(-1);
  }

  @Override
  public Token consume() {
    if (getCurrentToken().getTokenIndex() - first.getTokenIndex() >= Limits.STATEMENT_TOKENS) {
      throw Limits.exceeded(
              "this statement",
              Limits.STATEMENT_TOKENS,
              "names, values and signs",
              spans.place(first))
          .exception();
    }
    return super.consume();
  }

  @Override
  public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
    if (++depth > Limits.DEPTH) {
      throw spans.tooDeep(getCurrentToken());
    }
    super.enterRecursionRule(context, state, rule, precedence);
  }

  @Override
  public void unrollRecursionContexts(ParserRuleContext parent) {
    depth--;
    super.unrollRecursionContexts(parent);
  }

  private static final class StopAtOnce extends BailErrorStrategy {
    /** Failing before a choice, not after it, keeps every alternative among the expected. */
    @Override
    public void sync(Parser parser) {
      IntervalSet next = parser.getATN().nextTokens(parser.getATN().states.get(parser.getState()));
      if (!next.contains(parser.getInputStream().LA(1)) && !next.contains(Token.EPSILON)) {
        throw new InputMismatchException(parser);
      }
    }

    @Override
    public void reportError(Parser parser, RecognitionException mistake) {
      // SyntaxErrors words it.
    }
  }
}
