package dev.consort.project.pool;

import dev.consort.algebra.Table;
import dev.consort.engine.Transaction;
import dev.consort.project.catalog.State;
import dev.consort.sql.Question;
import java.util.List;

/**
 * A query whose rows are ready to be read.
 *
 * @param state of the version that was read
 * @param closing keeps what is worth keeping, and ends the transaction
 */
public record Result(
    Question question,
    State state,
    Transaction transaction,
    Table rows,
    List<Stage> stages,
    Runnable closing) {}
