package dev.consort.wire.session;

import dev.consort.wire.errors.SqlState;
import dev.consort.wire.protocol.ServerOutput;
import dev.consort.wire.statements.ClientStatement;
import dev.consort.wire.statements.ClientStatement.Marking;
import dev.consort.wire.transactions.ClientTransaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a session stands between {@code BEGIN} and {@code COMMIT}. Outside those, the statements
 * that arrive together are one transaction.
 */
final class TransactionBlock {
  private static final char IDLE = 'I';
  private static final char OPEN = 'T';
  private static final char FAILED = 'E';

  private record Savepoint(String name, int mark) {}

  private final ClientTransaction transaction;
  private final SessionSettings settings;
  private final NamedObjects named;
  private final ServerOutput output;
  private final Deque<Savepoint> savepoints = new ArrayDeque<>();
  private final List<Portal> toHold = new ArrayList<>();
  private char status = IDLE;
  private boolean hasStatement;

  TransactionBlock(
      ClientTransaction transaction,
      SessionSettings settings,
      NamedObjects named,
      ServerOutput output) {
    this.transaction = transaction;
    this.settings = settings;
    this.named = named;
    this.output = output;
  }

  /** As {@code ReadyForQuery} tells it. */
  char status() {
    return status;
  }

  /** Notes a statement, and gives whether it is the first of a transaction that has no block. */
  boolean startStatement() {
    boolean isFirst = status == IDLE && !hasStatement;
    hasStatement = true;
    return isFirst;
  }

  /** After an error, a block takes only the statements that end it or go back in it. */
  void admit(ClientStatement statement) {
    if (status == FAILED
        && !(statement instanceof ClientStatement.End)
        && !(statement instanceof ClientStatement.Empty)
        && !(statement instanceof ClientStatement.Mark mark
            && mark.marking() == Marking.ROLLBACK)) {
      throw SqlState.FAILED_TRANSACTION.saying(
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  void requireBlock(String what) {
    if (status == IDLE) {
      throw SqlState.NO_TRANSACTION.saying(what + " can only be used in transaction blocks");
    }
  }

  /** Keeps a cursor beyond the transaction, if that commits. */
  void holdAtCommit(Portal cursor) {
    toHold.add(cursor);
  }

  String begin(ClientStatement.Begin begin) {
    if (status == OPEN) {
      output.warning(SqlState.IN_TRANSACTION.saying("there is already a transaction in progress"));
    }
    begin.modes().forEach((name, value) -> settings.set(name, value, true));
    status = OPEN;
    return "BEGIN";
  }

  String end(ClientStatement.End end) {
    if (end.chains()) {
      requireBlock("AND CHAIN");
    } else if (status == IDLE) {
      output.warning(SqlState.NO_TRANSACTION.saying("there is no transaction in progress"));
    }
    boolean commits = end.commits() && status != FAILED;
    Map<String, String> modes =
        Stream.of(SessionSettings.ISOLATION, SessionSettings.READ_ONLY)
            .collect(Collectors.toMap(name -> name, settings::get));
    finish(commits);
    if (end.chains()) {
      begin(new ClientStatement.Begin(modes));
    }
    return commits ? "COMMIT" : "ROLLBACK";
  }

  String mark(ClientStatement.Mark mark) {
    requireBlock(mark.marking().name());
    if (mark.marking() == Marking.SAVEPOINT) {
      savepoints.push(new Savepoint(mark.name(), transaction.savepoint()));
      return mark.marking().name();
    } else if (savepoints.stream().noneMatch(each -> each.name().equals(mark.name()))) {
      throw SqlState.UNKNOWN_SAVEPOINT.saying("savepoint \"" + mark.name() + "\" does not exist");
    }
    Savepoint found = savepoints.pop();
    while (!found.name().equals(mark.name())) {
      found = savepoints.pop();
    }
    if (mark.marking() == Marking.ROLLBACK) {
      transaction.rollBackTo(found.mark());
      savepoints.push(found);
      status = OPEN;
    }
    return mark.marking().name();
  }

  /** Commits the statements that came outside any block. */
  void settle() {
    if (status == IDLE) {
      finish(true);
    }
  }

  void fail() {
    if (status == IDLE) {
      finish(false);
    } else {
      status = FAILED;
    }
  }

  private void finish(boolean commits) {
    try {
      if (commits) {
        transaction.commit(
            () -> settings.get(SessionSettings.ISOLATION).equalsIgnoreCase("serializable"));
        toHold.forEach(Portal::hold);
      }
    } finally {
      status = IDLE;
      hasStatement = false;
      savepoints.clear();
      toHold.clear();
      settings.endTransaction();
      named.closePortals(portal -> !portal.isHeld());
      transaction.end();
    }
  }
}
