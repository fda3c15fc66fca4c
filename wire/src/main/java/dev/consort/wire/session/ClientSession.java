package dev.consort.wire.session;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Program;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.execution.Argument;
import dev.consort.wire.execution.ClientQueries;
import dev.consort.wire.execution.Copying;
import dev.consort.wire.execution.PreparedSql;
import dev.consort.wire.protocol.ClientInput;
import dev.consort.wire.protocol.ClientMessage;
import dev.consort.wire.protocol.ClientMessage.Formats;
import dev.consort.wire.protocol.Greeting;
import dev.consort.wire.protocol.ServerOutput;
import dev.consort.wire.protocol.ServerOutput.Signal;
import dev.consort.wire.statements.ClientStatement;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.statements.StatementLexer;
import dev.consort.wire.transactions.ClientTransaction;
import dev.consort.wire.types.ResultColumn;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers the messages of a client that has been let in, until it leaves. */
public final class ClientSession implements AutoCloseable {
  private final ServedProject served;
  private final ClientInput input;
  private final ServerOutput output;
  private final ClientTransaction transaction;
  private final SessionSettings settings;
  private final NamedObjects named = new NamedObjects();
  private final TransactionBlock block;
  private final ClientQueries queries;
  private final StatementWork works;
  private volatile Cancellation cancellation = new Cancellation();

  /** What the positions of errors refer to. */
  private String text = "";

  /** After an error in the extended protocol, all up to the next {@code Sync} is passed over. */
  private boolean awaitsSync;

  public ClientSession(
      ServedProject served,
      Greeting client,
      Map<String, String> startup,
      int process,
      boolean mayWrite) {
    this.served = served;
    input = client.input();
    output = client.output();
    String user = startup.getOrDefault("user", "");
    transaction = new ClientTransaction(served.project().transactions(), user, output::warning);
    settings = new SessionSettings(output, served.project().settings().types().timeZone(), startup);
    block = new TransactionBlock(transaction, settings, named, output);
    var facts = new SessionFacts(user, startup.getOrDefault("database", user), process, settings);
    queries = new ClientQueries(served.project(), transaction, facts, served.catalogs());
    works =
        new StatementWork(
            block, settings, named, new Copying(transaction, input, output), mayWrite);
  }

  public void run() {
    ready();
    for (ClientMessage message = input.next(); message.type() != 'X'; message = input.next()) {
      if (!awaitsSync || message.type() == 'S') {
        handle(message);
      }
    }
  }

  /** Stops the statement that is running, from any thread. */
  public void cancel() {
    cancellation.abandon();
  }

  @Override
  public void close() {
    named.closePortals(portal -> true);
    transaction.end();
  }

  private void handle(ClientMessage message) {
    boolean isLast = "QSF".indexOf(message.type()) >= 0;
    awaitsSync = false;
    text = "";
    cancellation = new Cancellation();
    try (var unused = cancellation.bind()) {
      dispatch(message);
    } catch (UncheckedIOException lost) {
      throw lost;
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
      block.fail();
      if (input.isBroken()) {
        throw explain(failure);
      }
      output.error(explain(failure), text);
      output.flush();
      awaitsSync = !isLast;
    }
    if (isLast) {
      ready();
    }
  }

  private void dispatch(ClientMessage message) {
    switch (message.type()) {
      case 'Q' -> simpleQuery(message);
      case 'P' -> parse(message);
      case 'B' -> bind(message);
      case 'D' -> describe(message.int8() == 'S', message.string());
      case 'E' -> {
        Portal portal = named.portal(message.string());
        int most = message.int32();
        execute(portal, most > 0 ? most : Long.MAX_VALUE, () -> input.nextType() == 'S', () -> {});
      }
      case 'C' -> {
        Consumer<String> closing =
            message.int8() == 'S' ? named::closeStatement : named::closePortal;
        closing.accept(message.string());
        output.signal(Signal.CLOSED);
      }
      case 'S' -> block.settle();
      case 'H' -> output.flush();
      case 'd', 'c', 'f' -> {
        // The rest of a COPY that has failed.
      }
      case 'F' ->
          throw SqlState.NOT_SUPPORTED.saying("calls by a function's OID are not supported");
      default ->
          throw SqlState.PROTOCOL_VIOLATION.saying("unknown message " + (int) message.type());
    }
  }

  private void simpleQuery(ClientMessage message) {
    text = message.string();
    List<PreparedSql> statements = new ArrayList<>();
    for (List<Lexeme> lexemes : StatementLexer.statements(text)) {
      statements.add(new PreparedSql(queries, text, lexemes, List.of()));
    }
    if (statements.stream().anyMatch(statement -> statement.parameterCount() > 0)) {
      throw SqlState.UNKNOWN_PARAMETER.saying("a simple query has no parameters");
    } else if (statements.isEmpty()) {
      block.settle();
      output.signal(Signal.EMPTY_QUERY);
    }
    for (PreparedSql statement : statements) {
      try (var portal = new Portal(statement, Formats.TEXT, () -> works.of(statement, List.of()))) {
        if (!portal.columns().isEmpty()) {
          output.columns(portal.columns(), Formats.TEXT);
        }
        // The client must not hear that the last one is complete, and then that its commit failed.
        Runnable ending =
            statement.equals(statements.get(statements.size() - 1)) ? block::settle : () -> {};
        execute(portal, Long.MAX_VALUE, () -> statements.size() == 1, ending);
      }
    }
  }

  private void parse(ClientMessage message) {
    String name = message.string();
    text = message.string();
    List<Integer> oids = new ArrayList<>();
    for (int count = message.int16(); count > 0; count--) {
      oids.add(message.int32());
    }
    List<List<Lexeme>> statements = StatementLexer.statements(text);
    if (statements.size() > 1) {
      throw statements.get(1).get(0).error("a prepared statement can hold only one statement");
    }
    named.add(
        name,
        new PreparedSql(queries, text, statements.isEmpty() ? List.of() : statements.get(0), oids));
    output.signal(Signal.PARSED);
  }

  private void bind(ClientMessage message) {
    String name = message.string();
    PreparedSql statement = admitted(named.statement(message.string()));
    Formats formats = message.formats();
    int count = message.int16();
    if (count != statement.parameterCount()) {
      throw SqlState.PROTOCOL_VIOLATION.saying(
          "the statement has " + statement.parameterCount() + " parameters, not " + count);
    }
    List<Argument> arguments = new ArrayList<>();
    for (int at = 0; at < count; at++) {
      arguments.add(statement.argument(at, message.value(), formats.isBinary(at)));
    }
    named.add(name, new Portal(statement, message.formats(), () -> works.of(statement, arguments)));
    output.signal(Signal.BOUND);
  }

  private void describe(boolean isStatement, String name) {
    if (!isStatement) {
      output.columns(named.portal(name).columns(), named.portal(name).formats());
      return;
    }
    PreparedSql statement = admitted(named.statement(name));
    List<ResultColumn> columns = works.of(statement, statement.blankArguments()).columns();
    output.parameters(
        IntStream.range(0, statement.parameterCount()).mapToObj(statement::parameterType).toList());
    output.columns(columns, Formats.TEXT);
  }

  /**
   * Sends up to so many rows.
   *
   * @param isLast whether the transaction ends after it
   * @param ending is run before the client is told that the statement is complete
   */
  private void execute(Portal portal, long most, BooleanSupplier isLast, Runnable ending) {
    ClientStatement statement = admitted(portal.statement()).statement();
    Cancellation running = cancellation;
    Consumer<@Nullable String[]> client =
        row -> {
          running.check();
          output.row(row, portal.columns(), portal.formats());
        };
    boolean isResumed = portal.hasRun();
    if (!isResumed) {
      // A client sends nothing after a COPY FROM until it has been answered.
      boolean isAlone =
          block.startStatement()
              && !(statement instanceof ClientStatement.CopyIn)
              && isLast.getAsBoolean();
      timed(
          () -> {
            if (isAlone && statement instanceof ClientStatement.Write && works.mayWrite()) {
              writeAlone(portal);
            } else if (most == Long.MAX_VALUE) {
              portal.run(isAlone, client);
            } else {
              portal.spool(isAlone);
            }
          });
    }
    long count = portal.fetch(most, client);
    ending.run();
    if (portal.hasMore()) {
      output.signal(Signal.SUSPENDED);
    } else if (statement instanceof ClientStatement.Empty) {
      output.signal(Signal.EMPTY_QUERY);
    } else {
      boolean isRest = isResumed && portal.tag().startsWith("SELECT");
      output.complete(isRest ? "SELECT " + count : portal.tag());
    }
  }

  /** It reads the version that it replaces, so it cannot conflict. Its rows wait for the commit. */
  @SuppressWarnings("ReferenceEquality") // A program is decoded once, and is costly to compare.
  private void writeAlone(Portal portal) {
    Program compiledFor = transaction.program();
    transaction.alone(
        () -> {
          if (transaction.program() != compiledFor) {
            portal.recompile();
          }
          portal.spool(false);
        });
  }

  private void timed(Runnable work) {
    Duration limit = settings.statementTimeout();
    if (limit.isZero()) {
      work.run();
    } else {
      Cancellation.within(
          limit,
          () -> {
            work.run();
            return true;
          });
    }
  }

  private PreparedSql admitted(PreparedSql statement) {
    text = statement.text();
    block.admit(statement.statement());
    return statement;
  }

  private void ready() {
    settings.report();
    output.ready(block.status());
  }

  private SqlFailure explain(Throwable failure) {
    if (failure instanceof SqlFailure worded) {
      return worded;
    } else if (failure instanceof ConsortException refused) {
      return SqlFailure.of(refused);
    } else if (failure instanceof OutOfMemoryError) {
      return SqlState.OUT_OF_MEMORY.saying("the server has run out of memory");
    }
    served.failures().accept(failure);
    return SqlState.INTERNAL.saying("internal error; the server's log has the details");
  }
}
