package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.algebra.program.Relation;
import dev.consort.wire.statements.ClientStatement;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.transactions.GivenRows;
import dev.consort.wire.types.ResultColumn;
import dev.consort.wire.types.RowTexts;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A statement that changes a kept source, with its names resolved. */
abstract sealed class WritePlan permits InsertPlan, ModifyPlan {
  private static final String CHANGED = "#changed";

  protected final ClientQueries queries;
  protected final TargetSource target;
  protected final Lexeme alias;
  private final @Nullable QuerySnippet returning;

  WritePlan(ClientStatement.Write write, ClientQueries queries) {
    this.queries = queries;
    this.target = TargetSource.named(write.target().table(), queries.transaction());
    this.alias = write.target().alias();
    this.returning =
        write.returning().isEmpty()
            ? null
            : new QuerySnippet(
                QuerySnippet.join(
                    "SELECT", write.returning(), "FROM", Lexeme.name(CHANGED), "AS", alias),
                List.of(GivenRows.relation(CHANGED, target.columns())));
  }

  static WritePlan of(ClientStatement.Write write, ClientQueries queries) {
    return write instanceof ClientStatement.Insert insert
        ? new InsertPlan(insert, queries)
        : new ModifyPlan((ClientStatement.Modify) write, queries);
  }

  /** The start of its tag. */
  abstract String verb();

  abstract void inferOwn(ParameterTypes parameters);

  /** Changes the transaction's rows, and gives those that count: the new, or the deleted. */
  abstract List<@Nullable Object[]> change(List<Argument> arguments);

  final void infer(ParameterTypes parameters) {
    inferOwn(parameters);
    if (returning != null) {
      parameters.infer(returning);
    }
  }

  final ReadyStatement work(List<Argument> arguments) {
    if (returning == null) {
      return ReadyStatement.doing(() -> verb() + " " + change(arguments).size());
    }
    Relation changed = returning.extra().get(0);
    CompiledQuery query = queries.compile(returning, arguments);
    RowTexts texts = new RowTexts(query.columns());
    return new ReadyStatement(
        ResultColumn.of(query.columns()),
        (isAlone, rows) -> {
          var given = new GivenRows(changed, change(arguments));
          query.run(queries.transaction(), List.of(given), row -> rows.accept(texts.of(row)));
          return verb() + " " + given.rows().size();
        });
  }

  /** Replaces rows, each given with its assignments' values after it, and gives the new ones. */
  protected final List<@Nullable Object[]> update(
      List<ClientStatement.Assignment> assignments,
      List<Column> columns,
      List<@Nullable Object[]> found) {
    UnaryOperator<@Nullable Object[]> updating = target.updating(assignments, columns);

    List<@Nullable Object[]> rows = found.stream().map(updating).toList();
    int width = target.columns().size();
    found.replaceAll(both -> Arrays.copyOf(both, width));
    queries.transaction().delete(target.relation(), found);
    rows.forEach(row -> queries.transaction().insert(target.relation(), row));
    return rows;
  }

  protected static List<Lexeme> values(List<ClientStatement.Assignment> assignments) {
    return QuerySnippet.following(
        assignments.stream().map(ClientStatement.Assignment::value).toList());
  }
}
