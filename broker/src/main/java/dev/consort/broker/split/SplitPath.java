package dev.consort.broker.split;

import dev.consort.broker.message.NodeKind;
import dev.consort.broker.paths.PathStep;
import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.syntax.QueryException;
import dev.consort.broker.syntax.QueryExpr;
import dev.consort.broker.values.Atomic;
import java.util.ArrayList;
import java.util.List;

/**
 * Which elements of a file to take, such as {@code /uniprot/entry} or {@code //item[@lang = "en"]}.
 * A name without a prefix matches in any namespace.
 */
public final class SplitPath {
  final String text;
  final List<PathStep> steps = new ArrayList<>();
  final List<QueryExpr> predicates;
  final List<Atomic> constants;

  /**
   * Reads a path.
   *
   * @throws IllegalArgumentException if it cannot be followed in one pass, with the reason
   */
  public SplitPath(String text) {
    this.text = text;
    ParsedQuery query = parse(text);
    constants = query.constants();
    if (!(query.body() instanceof QueryExpr.Down last)
        || last.step().test().kind() != NodeKind.ELEMENT) {
      throw new IllegalArgumentException("the path must lead to elements, as /feed/entry does");
    }
    predicates = last.predicates();
    QueryExpr rest = last;
    for (; rest instanceof QueryExpr.Down down; rest = down.input()) {
      if (!steps.isEmpty() && !down.predicates().isEmpty()) {
        throw new IllegalArgumentException("only the last step of the path may have a predicate");
      }
      steps.add(0, down.step());
    }
    if (!(rest instanceof QueryExpr.Root)) {
      throw new IllegalArgumentException("the path must start with / or //, and only go down");
    }
    if (predicates.stream().anyMatch(QueryExpr::mayDependOnPosition)) {
      throw new IllegalArgumentException("the path cannot pick elements by position");
    }
    prepareFilter(new Extractor());
  }

  Extractor.Extraction prepareFilter(Extractor extractor) {
    QueryExpr filtered = new QueryExpr.Context();
    for (QueryExpr predicate : predicates) {
      filtered = new QueryExpr.Filter(filtered, predicate);
    }
    return extractor.prepare(filtered, constants);
  }

  static ParsedQuery parse(String text) {
    try {
      return ParsedQuery.parseLoosely(text);
    } catch (QueryException error) {
      throw new IllegalArgumentException(error.refusal(), error);
    }
  }

  @Override
  public String toString() {
    return text;
  }
}
