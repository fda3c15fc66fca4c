package dev.consort.rules.syntax;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.rules.grammar.DatalogLexer;
import dev.consort.rules.grammar.DatalogParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.UnbufferedTokenStream;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.antlr.v4.runtime.tree.Trees;

/**
 * Reads a file one statement at a time. A mistake costs its own statement and no other, and only
 * that statement's tokens are held.
 */
public final class StatementReader {
  private final TokenStream tokens;
  private final Spans spans;
  private final StrictParser parser;
  private BiConsumer<Statement, ParserRuleContext> listener = (statement, tree) -> {};

  private StatementReader(ProgramFile file) {
    String text = file.text().startsWith("\uFEFF") ? file.text().substring(1) : file.text();
    text = text.replace("\r\n", "\n").replace('\r', '\n');
    tokens = new UnbufferedTokenStream<>(new DatalogLexer(CharStreams.fromString(text)));
    spans = new Spans(file.path());
    parser = new StrictParser(tokens, spans);
  }

  /**
   * Adds a file's statements, and a problem for each that cannot be read.
   *
   * @return false if it gave up before the end
   */
  public static boolean read(ProgramFile file, List<Statement> statements, List<Problem> problems) {
    return new StatementReader(file).readAll(statements, problems);
  }

  /**
   * Gives each statement of a file that has no mistakes, with its text less comments and
   * attribution.
   */
  public static void readWithText(ProgramFile file, BiConsumer<Statement, String> statements) {
    StatementReader reader = new StatementReader(file);
    reader.listener = (statement, tree) -> statements.accept(statement, text(tree));
    reader.readAll(new ArrayList<>(), new ArrayList<>());
  }

  /** As {@link #readWithText}, but with each statement's own line breaks and comments. */
  public static void readAsWritten(ProgramFile file, BiConsumer<Statement, String> statements) {
    StatementReader reader = new StatementReader(file);
    reader.listener =
        (statement, tree) -> {
          Interval span = Interval.of(tree.start.getStartIndex(), tree.stop.getStopIndex());
          statements.accept(statement, tree.start.getInputStream().getText(span));
        };
    reader.readAll(new ArrayList<>(), new ArrayList<>());
  }

  /** Reads a text that is one atom, or throws. Its places name no file. */
  public static Expression.Call readAtom(String text) {
    StatementReader reader = new StatementReader(new ProgramFile("", text));
    try {
      return new ExpressionBuilder(reader.spans).row(reader.parser.pattern().row());
    } catch (ParseCancellationException stopped) {
      throw reader.unexpected(mistake(stopped)).exception();
    }
  }

  private boolean readAll(List<Statement> statements, List<Problem> problems) {
    int tolerated = problems.size() + Limits.PROBLEMS;
    while (tokens.LA(1) != Token.EOF && problems.size() <= tolerated) {
      Token first = tokens.LT(1);
      Token second = tokens.LT(2);
      try {
        statements.add(statement(first, second));
      } catch (ConsortException refused) {
        problems.addAll(refused.problems());
        if (isWord(first) && isWord(second)) {
          statements.add(new Statement.Unreadable(spans.name(second)));
        }
      }
    }
    return tokens.LA(1) == Token.EOF;
  }

  /** Leaves the tokens at the next statement, also when it throws. */
  private Statement statement(Token first, Token second) {
    if (first.getType() == DatalogParser.NAME && isWord(second)) {
      skipStatement(first);
      throw SyntaxErrors.unknownStatement(spans.name(first)).exception();
    }
    DatalogParser.StatementContext tree;
    try {
      parser.begin();
      tree = parser.statement();
    } catch (ParseCancellationException stopped) {
      throw recover(first, mistake(stopped)).exception();
    } catch (ConsortException overLimit) {
      skipStatement(first);
      throw overLimit;
    }
    Statement statement = new StatementBuilder(spans).statement(tree);
    listener.accept(statement, tree);
    return statement;
  }

  /** A statement's tokens on one line, with a space wherever anything stood between them. */
  private static String text(ParseTree tree) {
    StringBuilder text = new StringBuilder();
    int next = -1;
    for (ParseTree node : Trees.getDescendants(tree)) {
      if (node.getParent() instanceof DatalogParser.AttributionContext attribution) {
        next = attribution.stop.getStopIndex() + 1;
      } else if (node instanceof TerminalNode leaf) {
        text.append(next < 0 || leaf.getSymbol().getStartIndex() == next ? "" : " ")
            .append(leaf.getText());
        next = leaf.getSymbol().getStopIndex() + 1;
      }
    }
    return text.toString();
  }

  private Problem recover(Token first, RecognitionException mistake) {
    Token found = mistake.getOffendingToken();
    Token last = tokens.LT(-1);
    if (last != null
        && expected(mistake).contains(DatalogParser.STOP)
        && (found.getType() == Token.EOF
            || (found.getLine() > last.getLine()
                && found.getCharPositionInLine() <= first.getCharPositionInLine()))) {
      return SyntaxErrors.missingStop(spans.place(last));
    }
    Problem problem = unexpected(mistake);
    skipStatement(first);
    return problem;
  }

  private Problem unexpected(RecognitionException mistake) {
    Token found = mistake.getOffendingToken();
    int ahead = found.getTokenIndex() - tokens.LT(1).getTokenIndex();
    Token previous = Objects.requireNonNullElse(tokens.LT(ahead > 0 ? ahead : -1), found);
    return SyntaxErrors.unexpected(previous, found, expected(mistake), spans.place(found));
  }

  private static RecognitionException mistake(ParseCancellationException stopped) {
    if (stopped.getCause() instanceof RecognitionException mistake) {
      return mistake;
    }
    throw stopped;
  }

  /** Nothing, where the parser had looked ahead: its set is then that of an earlier token. */
  private static IntervalSet expected(RecognitionException mistake) {
    return mistake instanceof NoViableAltException choice
            && choice.getStartToken().getTokenIndex() != choice.getOffendingToken().getTokenIndex()
        ? new IntervalSet()
        : mistake.getExpectedTokens();
  }

  /** Passes the next full stop that ends a word, or stops short at a declaration. */
  private void skipStatement(Token first) {
    while (tokens.LA(1) != Token.EOF) {
      Token token = tokens.LT(1);
      Token next = tokens.LT(2);
      boolean declares =
          (token.getType() == DatalogParser.SOURCE || token.getType() == DatalogParser.RELATION)
              && isWord(next)
              && tokens.LA(3) == DatalogParser.OPEN;
      if (declares && token.getTokenIndex() > first.getTokenIndex()) {
        return;
      }
      tokens.consume();
      tokens.release(tokens.mark()); // Lets the stream drop what lies behind.
      if (token.getText().stripTrailing().endsWith(".")
          && next.getStartIndex() > token.getStopIndex() + 1) {
        return;
      }
    }
  }

  private static boolean isWord(Token token) {
    return token.getType() != Token.EOF && Character.isLetter(token.getText().codePointAt(0));
  }
}
