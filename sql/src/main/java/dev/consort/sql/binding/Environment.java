package dev.consort.sql.binding;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.functions.MismatchException;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.rows.Context;
import dev.consort.sql.rows.DeclaredTypes;
import dev.consort.sql.rows.Rows;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.Located;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.FunctionCall;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * All that surrounds one part of a query.
 *
 * @param withQueries what {@code WITH} has named, in lower case. Each is told where it is read
 */
record Environment(
    VisibleRelations catalog,
    Inlining inlining,
    Map<String, Function<Identifier, Output>> withQueries,
    FromScope scope,
    Context context) {
  Environment seeing(FromScope other) {
    return new Environment(catalog, inlining, withQueries, other, context);
  }

  Environment inside(Rows rows) {
    return within(context.inside(rows));
  }

  Environment within(Context other) {
    return new Environment(catalog, inlining, withQueries, scope, other);
  }

  Environment naming(String name, Function<Identifier, Output> query) {
    Map<String, Function<Identifier, Output>> more = new TreeMap<>(withQueries);
    more.put(Relation.nodeOf(name), query);
    return new Environment(catalog, inlining, more, scope, context);
  }

  /** What a function's body sees: the project, and these names alone. */
  Environment ofFunction(FromScope parameters) {
    return new Environment(catalog, inlining, Map.of(), parameters, context);
  }

  /** Whether a node has a subquery, or calls a function of the project, whose body may have. */
  boolean mayHaveSubquery(SqlExpression node) {
    return node.hasSubquery()
        || !node.outermost(it -> it instanceof FunctionCall call && inlining.defines(call))
            .isEmpty();
  }

  DeclaredTypes declared() {
    return context.declared();
  }

  /** Notes that the query says what an earlier release typed otherwise. */
  void noteChange(MeaningChange change, Located node) {
    catalog.noteChange(change, node.place());
  }

  Problem problem(Category category, String message, Located node) {
    return Problem.of(category, message).at(node.place());
  }

  ConsortException invalid(String message, Located node) {
    return problem(Category.TYPE, message, node).exception();
  }

  ConsortException unsupported(String what, Located node) {
    return problem(Category.UNSUPPORTED, what + " is not supported", node).exception();
  }

  /** Runs a step whose problems have no place, and gives them the node's. */
  <T> T at(Located node, Supplier<T> step) {
    try {
      return step.get();
    } catch (MismatchException mismatch) {
      throw mismatch.problem().at(node.place()).exception();
    } catch (ConsortException failure) {
      throw new ConsortException(
          failure.problems().stream()
              .map(problem -> problem.place().isKnown() ? problem : problem.at(node.place()))
              .toList());
    }
  }
}
