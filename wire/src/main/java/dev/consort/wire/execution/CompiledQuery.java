package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.project.Answer;
import dev.consort.project.Project;
import dev.consort.sql.Question;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.statements.QueryText;
import dev.consort.wire.transactions.ClientTransaction;
import dev.consort.wire.transactions.GivenRows;
import dev.consort.wire.transactions.NodeEvaluation;
import dev.consort.wire.transactions.ScanPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A query with its parameters' values in place. */
record CompiledQuery(Question question, QueryText text, Program program) {
  List<Column> columns() {
    return question.columns();
  }

  /** A row may have more values than the query has columns. */
  void run(ClientTransaction client, List<GivenRows> given, Consumer<@Nullable Object[]> rows) {
    if (!tryScan(client, given, rows)) {
      located(() -> new NodeEvaluation(client).run(question, given, rows));
    }
  }

  List<@Nullable Object[]> rows(ClientTransaction client, List<GivenRows> given) {
    List<@Nullable Object[]> rows = new ArrayList<>();
    run(client, given, rows::add);
    return rows;
  }

  /** Runs it as {@code consort query} would, with the help of views and the pool. */
  void runAlone(Project project, ClientTransaction client, Consumer<@Nullable Object[]> rows) {
    if (tryScan(client, List.of(), rows)) {
      return;
    }
    client.willRead(question);
    client.end();
    located(
        () -> {
          try (Answer answer = project.query(text.file().text())) {
            if (!answer.columns().equals(columns())) {
              throw SqlState.SERIALIZATION.saying("a sync has just changed this query's columns");
            }
            answer.rows(row -> rows.accept(row.toArray()));
          }
        });
  }

  private boolean tryScan(
      ClientTransaction client, List<GivenRows> given, Consumer<@Nullable Object[]> rows) {
    return ScanPlan.of(question, program, UnaryOperator.identity())
        .filter(plan -> plan.tryRun(client, new String[0], given, rows))
        .isPresent();
  }

  private void located(Runnable work) {
    try {
      work.run();
    } catch (ConsortException failure) {
      throw text.locate(failure);
    }
  }
}
