package dev.consort.wire.session;

import dev.consort.wire.errors.SqlState;
import dev.consort.wire.execution.Argument;
import dev.consort.wire.execution.Copying;
import dev.consort.wire.execution.PreparedSql;
import dev.consort.wire.execution.ReadyStatement;
import dev.consort.wire.protocol.ClientMessage.Formats;
import dev.consort.wire.statements.ClientStatement;
import dev.consort.wire.types.ResultColumn;
import dev.consort.wire.types.WireType;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Says what each kind of statement does in a session. */
record StatementWork(
    TransactionBlock block,
    SessionSettings settings,
    NamedObjects named,
    Copying copying,
    boolean mayWrite) {
  ReadyStatement of(PreparedSql prepared, List<Argument> arguments) {
    ClientStatement statement = prepared.statement();
    block.admit(statement);
    if (statement instanceof ClientStatement.Ask ask) {
      return prepared.query(ask.query(), arguments);
    } else if (statement instanceof ClientStatement.Write write) {
      return writing(prepared.write(write, arguments));
    } else if (statement instanceof ClientStatement.Truncate truncate) {
      return writing(truncate(prepared, truncate));
    } else if (statement instanceof ClientStatement.CopyIn copy) {
      return writing(copying.in(copy));
    } else if (statement instanceof ClientStatement.CopyOut copy) {
      return copying.out(prepared.query(copy.query(), arguments), copy.options());
    } else if (statement instanceof ClientStatement.Declare cursor) {
      return ReadyStatement.doing(() -> declare(cursor, prepared, arguments));
    } else if (statement instanceof ClientStatement.Fetch fetch) {
      return fetch(fetch);
    } else if (statement instanceof ClientStatement.Show show) {
      return show(show.name());
    }
    return ReadyStatement.doing(() -> steer(statement));
  }

  private String steer(ClientStatement statement) {
    if (statement instanceof ClientStatement.Begin begin) {
      return block.begin(begin);
    } else if (statement instanceof ClientStatement.End end) {
      return block.end(end);
    } else if (statement instanceof ClientStatement.Mark mark) {
      return block.mark(mark);
    } else if (statement instanceof ClientStatement.Configure set) {
      set.values().forEach((name, value) -> settings.set(name, value, set.isLocal()));
      return "SET";
    } else if (statement instanceof ClientStatement.Reset reset) {
      settings.reset(reset.name());
      return "RESET";
    } else if (statement instanceof ClientStatement.Close close) {
      return close(close.name());
    } else if (statement instanceof ClientStatement.Deallocate deallocate) {
      return deallocate(deallocate.name());
    } else if (statement instanceof ClientStatement.Discard) {
      close(ClientStatement.ALL);
      deallocate(ClientStatement.ALL);
      settings.reset(ClientStatement.ALL);
      return "DISCARD ALL";
    }
    return "";
  }

  /** Every statement that changes rows passes through here. */
  private ReadyStatement writing(ReadyStatement work) {
    return new ReadyStatement(
        work.columns(),
        (isAlone, rows) -> {
          if (!mayWrite) {
            throw SqlState.NO_PRIVILEGE.saying("this token may only read");
          } else if (settings.isOn(SessionSettings.READ_ONLY)) {
            throw SqlState.READ_ONLY.saying("cannot change rows in a read-only transaction");
          }
          return work.runner().run(isAlone, rows);
        });
  }

  private static ReadyStatement truncate(PreparedSql prepared, ClientStatement.Truncate truncate) {
    return ReadyStatement.doing(
        () -> {
          for (ClientStatement.Modify deletion : truncate.deletions()) {
            prepared.write(deletion, List.of()).runner().run(false, row -> {});
          }
          return "TRUNCATE TABLE";
        });
  }

  private String declare(
      ClientStatement.Declare cursor, PreparedSql prepared, List<Argument> arguments) {
    if (!cursor.holds()) {
      block.requireBlock("DECLARE CURSOR");
    }
    var portal =
        new Portal(prepared, Formats.TEXT, () -> prepared.query(cursor.query(), arguments));
    named.add(cursor.name(), portal);
    portal.spool(false);
    if (cursor.holds()) {
      block.holdAtCommit(portal);
    }
    return "DECLARE CURSOR";
  }

  private ReadyStatement fetch(ClientStatement.Fetch fetch) {
    Portal cursor = named.portal(fetch.name());
    LongSupplier move = () -> started(cursor).fetch(fetch.count(), row -> {});
    return fetch.onlyMoves()
        ? ReadyStatement.doing(() -> "MOVE " + move.getAsLong())
        : new ReadyStatement(
            cursor.columns(),
            (isAlone, rows) -> "FETCH " + started(cursor).fetch(fetch.count(), rows));
  }

  private static Portal started(Portal cursor) {
    if (!cursor.hasRun()) {
      cursor.spool(false);
    }
    return cursor;
  }

  private ReadyStatement show(String name) {
    boolean isAll = name.equals(ClientStatement.ALL);
    return new ReadyStatement(
        (isAll ? Stream.of("name", "setting") : Stream.of(name))
            .map(column -> new ResultColumn(column, WireType.TEXT))
            .toList(),
        (isAlone, rows) -> {
          if (isAll) {
            settings.names().forEach(each -> rows.accept(new String[] {each, settings.get(each)}));
          } else {
            rows.accept(new String[] {settings.get(name)});
          }
          return "SHOW";
        });
  }

  private String close(String name) {
    Portal one = name.equals(ClientStatement.ALL) ? null : named.portal(name);
    named.closePortals(portal -> one == null || portal.equals(one));
    return one == null ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
  }

  private String deallocate(String name) {
    if (name.equals(ClientStatement.ALL)) {
      named.closeStatements();
      return "DEALLOCATE ALL";
    }
    PreparedSql unused = named.statement(name);
    named.closeStatement(name);
    return "DEALLOCATE";
  }
}
