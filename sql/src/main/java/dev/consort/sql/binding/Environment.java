package dev.consort.sql.binding;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.syntax.Syntax;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;

/**
 * All that surrounds one part of a query.
 *
 * @param withQueries what {@code WITH} has named, in lower case
 */
record Environment(
    Syntax syntax, Catalog catalog, Map<String, Output> withQueries, Scope scope, Context context) {
  Environment seeing(Scope other) {
    return new Environment(syntax, catalog, withQueries, other, context);
  }

  Environment inside(Rows rows) {
    return new Environment(syntax, catalog, withQueries, scope, context.inside(rows));
  }

  Environment naming(String name, Output query) {
    Map<String, Output> more = new TreeMap<>(withQueries);
    more.put(Relation.nodeOf(name), query);
    return new Environment(syntax, catalog, more, scope, context);
  }

  Problem problem(Category category, String message, SqlNode node) {
    return Problem.of(category, message).at(syntax.place(node));
  }

  ConsortException invalid(String message, SqlNode node) {
    return problem(Category.TYPE, message, node).exception();
  }

  ConsortException unsupported(String what, SqlNode node) {
    return problem(Category.UNSUPPORTED, what + " is not supported", node).exception();
  }

  /** Runs a step whose problems have no place, and gives them the node's. */
  <T> T at(SqlNode node, Supplier<T> step) {
    try {
      return step.get();
    } catch (MismatchException mismatch) {
      throw mismatch.problem().at(syntax.place(node)).exception();
    } catch (ConsortException failure) {
      throw new ConsortException(
          failure.problems().stream()
              .map(problem -> problem.place().isKnown() ? problem : problem.at(syntax.place(node)))
              .toList());
    }
  }
}
