package dev.consort.project;

import dev.consort.algebra.Column;
import dev.consort.algebra.Node;
import dev.consort.algebra.Stratum;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.engine.Transaction;
import dev.consort.planner.Planner;
import dev.consort.planner.Situation;
import dev.consort.planner.StratumPlan;
import dev.consort.project.catalog.Catalog;
import dev.consort.sql.Question;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The result of a query, which the database holds until this is closed. */
public final class Answer implements AutoCloseable {
  /** What a problem's place calls the query's text. */
  public static final String FILE = "<query>";

  private final Transaction transaction;
  private final Question question;

  /** Builds the query's nodes as a first sync would, in tables that only this reader has. */
  Answer(Catalog catalog, String sql) {
    transaction = catalog.transaction();
    question = Question.compile(new ProgramFile(FILE, sql), catalog.program().relations());
    Situation situation =
        new Situation(catalog.program().strata(), catalog.state().statistics(), Map.of());
    Planner planner =
        new Planner(catalog.traits(), Strategy.RECOMPUTE, situation, Optional.empty());
    for (Node node : question.nodes()) {
      StratumPlan plan = planner.rebuild(new Stratum.Single(node), "asked for");
      transaction.run(plan.steps());
      situation.recordCreation(
          node.name(),
          transaction.count(Table.rows(node.name())),
          Objects.requireNonNull(plan.nullable().get(node.name())));
    }
  }

  public List<Column> columns() {
    return question.columns();
  }

  /** Streams the rows in the query's order. Ties, and a query with none, go by the columns. */
  public void rows(Consumer<List<@Nullable Object>> rows) {
    Node answer = question.answer();
    Query all = Query.rowsOf(Table.rows(answer.name()), answer.types());
    transaction.read(
        new Query.Sorted(all, question.order()),
        row ->
            rows.accept(
                Collections.unmodifiableList(Arrays.asList(Arrays.copyOf(row, columns().size())))));
  }

  /** All rows at once, for an answer that fits in memory. */
  public List<List<@Nullable Object>> rows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    rows(rows::add);
    return rows;
  }

  @Override
  public void close() {
    transaction.close();
  }
}
