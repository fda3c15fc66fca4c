package dev.consort.project.pool;

import dev.consort.algebra.Table;
import dev.consort.engine.Transaction;
import dev.consort.project.Status;
import dev.consort.project.catalog.State;
import dev.consort.sql.Question;
import java.util.List;

/**
 * A query whose rows are ready to be read.
 *
 * @param state of the version that was read
 * @param stalled what makes its rows older than that version
 * @param closing keeps what is worth keeping, and ends the transaction
 */
public record Result(
    Question question,
    State state,
    List<Status.Stalled> stalled,
    Transaction transaction,
    Table rows,
    List<Stage> stages,
    Runnable closing) {}
