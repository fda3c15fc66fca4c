package dev.consort.broker.syntax;

import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.OutputMethod;
import java.util.List;

/** A parsed query. Queries that differ only in their constants have equal bodies. */
public record ParsedQuery(QueryExpr body, List<Atomic> constants, OutputMethod method) {
  /** The variable that holds the message. */
  public static final String MESSAGE_VARIABLE = "doc";

  /** The most characters in a query. */
  public static final int LONGEST = 1 << 20;

  /** Parses standard XQuery, as far as the shared engine knows it. */
  public static ParsedQuery parse(String text) {
    return new Parser(new Scanner(text), NameResolver.STANDARD).query();
  }

  /**
   * Parses a path written without declarations: a name without a prefix matches in any namespace,
   * and a prefix matches where the message spells it so.
   */
  public static ParsedQuery parseLoosely(String text) {
    return new Parser(new Scanner(text), NameResolver.LOOSE).query();
  }
}
