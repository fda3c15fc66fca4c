package dev.consort.sql.binding;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.tree.Identifier;
import dev.consort.sql.tree.SqlQuery.WithQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Binds the queries of one {@code WITH}. Under {@code RECURSIVE}, each may read any of them. */
final class WithClause {
  private final Map<Identifier, Output> bound = new HashMap<>();

  /** The queries being bound: each reads the next. */
  private final List<Identifier> open = new ArrayList<>();

  private Environment environment;

  private WithClause(Environment outer) {
    environment = outer;
  }

  /** What the rest of the query sees. */
  static Environment bind(List<WithQuery> queries, Environment outer) {
    WithClause clause = new WithClause(outer);
    Set<String> names = new HashSet<>();
    for (WithQuery query : queries) {
      if (!names.add(query.name().last())) {
        String message = "WITH names `" + query.name() + "` twice";
        throw outer.problem(Category.NAME, message, query.name()).exception();
      }
      if (!query.recursive()) {
        clause.read(query, query.name());
      }
      clause.environment =
          clause.environment.naming(query.name().last(), reader -> clause.read(query, reader));
    }
    queries.forEach(query -> clause.read(query, query.name()));
    return clause.environment;
  }

  private Output read(WithQuery query, Identifier reader) {
    Identifier name = query.name();
    if (open.contains(name)) {
      throw misplaced(name, reader);
    }
    Output output = bound.get(name);
    if (output == null) {
      open.add(name);
      Output plain =
          query.recursive()
              ? RecursiveUnion.bind(query, query.query(), environment)
              : Queries.bind(query.query(), environment);
      open.remove(name);
      output = plain.renamed(query.columns(), environment);
      bound.put(name, output);
    }
    return output;
  }

  private ConsortException misplaced(Identifier name, Identifier reader) {
    Identifier last = open.get(open.size() - 1);
    Problem problem =
        last.equals(name)
            ? environment
                .problem(Category.CYCLE, "`" + name + "` cannot read itself here", reader)
                .withHelp("write `first rows UNION next rows`, with no ORDER BY or LIMIT after it")
            : environment
                .problem(
                    Category.CYCLE, "`" + name + "` and `" + last + "` read each other", reader)
                .withHelp("write mutual recursion as rules in a .dl file");
    return problem.exception();
  }
}
