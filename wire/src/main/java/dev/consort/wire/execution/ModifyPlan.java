package dev.consort.wire.execution;

import dev.consort.wire.statements.ClientStatement;
import dev.consort.wire.statements.Lexeme;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code UPDATE} and {@code DELETE}: a query gives each row once, and then its new values. */
final class ModifyPlan extends WritePlan {
  private final ClientStatement.Modify statement;
  private final QuerySnippet query;
  private final RepeatedQuery repeated;

  ModifyPlan(ClientStatement.Modify statement, ClientQueries queries) {
    super(statement, queries);
    this.statement = statement;
    this.query = new QuerySnippet(select(), target.hiddenTable());
    this.repeated = new RepeatedQuery(queries, query, false);
  }

  @Override
  String verb() {
    return isDeletion() ? "DELETE" : "UPDATE";
  }

  @Override
  void inferOwn(ParameterTypes parameters) {
    target.infer(statement.assignments(), parameters);
    parameters.infer(query);
  }

  @Override
  List<@Nullable Object[]> change(List<Argument> arguments) {
    RepeatedQuery.Found found = repeated.rows(arguments, List.of());
    if (!isDeletion()) {
      return update(statement.assignments(), found.columns(), found.rows());
    }
    queries.transaction().delete(target.relation(), found.rows());
    return found.rows();
  }

  private boolean isDeletion() {
    return statement.assignments().isEmpty();
  }

  /** A row that joins with several of the other tables' is still changed only once. */
  private List<Lexeme> select() {
    List<Lexeme> own = QuerySnippet.join("SELECT", alias, ".*");
    List<Lexeme> table = QuerySnippet.join("FROM", Lexeme.name(target.table().node()), "AS", alias);
    List<Lexeme> values = values(statement.assignments());
    List<Lexeme> where = QuerySnippet.where(statement.where());
    if (statement.from().isEmpty()) {
      return QuerySnippet.join(own, values, table, where);
    }
    List<Lexeme> others = QuerySnippet.join("FROM", statement.from(), where);
    if (isDeletion()) {
      return QuerySnippet.join(own, table, "WHERE EXISTS (SELECT 1", others, ")");
    }
    return QuerySnippet.join(
        own,
        ", \"#set\".*",
        table,
        ", LATERAL (SELECT",
        values.subList(1, values.size()),
        others,
        "LIMIT 1) AS \"#set\"");
  }
}
