package dev.consort.wire.execution;

import dev.consort.algebra.program.Program;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.statements.ClientStatement;
import dev.consort.wire.statements.ClientStatementReader;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.types.BinaryForms;
import dev.consort.wire.types.PgType;
import dev.consort.wire.types.ResultColumn;
import dev.consort.wire.types.Utf8;
import dev.consort.wire.types.WireType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A parsed statement, with what has been worked out for it under the latest program it has met. */
public final class PreparedSql {
  private static final int UNKNOWN_OID = 705;

  private final ClientQueries queries;
  private final String text;
  private final ClientStatement statement;
  private final Set<Integer> arrays;
  private final @Nullable WireType[] types;
  private boolean areTypesSettled;
  private @Nullable Program program;
  private @Nullable RepeatedQuery repeated;
  private @Nullable WritePlan plan;
  private @Nullable List<ResultColumn> described;

  /** The text is all that the client sent. An OID of 0 leaves a parameter's type open. */
  public PreparedSql(ClientQueries queries, String text, List<Lexeme> lexemes, List<Integer> oids) {
    this.queries = queries;
    this.text = text;
    this.statement = ClientStatementReader.read(lexemes);
    this.arrays = ParameterTypes.arrays(lexemes);
    int used =
        lexemes.stream()
            .flatMap(Lexeme::parts)
            .filter(lexeme -> lexeme.kind() == Lexeme.Kind.PARAMETER)
            .mapToInt(lexeme -> lexeme.parameter() + 1)
            .max()
            .orElse(0);
    types = new WireType[Math.max(used, oids.size())];
    for (int at = 0; at < oids.size(); at++) {
      int oid = oids.get(at);
      if (oid != 0 && oid != UNKNOWN_OID) {
        types[at] =
            WireType.ofOid(oid)
                .orElseThrow(
                    () -> SqlState.NOT_SUPPORTED.saying("type " + oid + " is not supported"));
      }
    }
    areTypesSettled = !Arrays.asList(types).contains(null);
  }

  public String text() {
    return text;
  }

  public ClientStatement statement() {
    return statement;
  }

  public int parameterCount() {
    return types.length;
  }

  /** What the client is told. */
  public WireType parameterType(int parameter) {
    settleTypes();
    WireType known = types[parameter];
    return known != null ? known : new WireType(PgType.TEXT, arrays.contains(parameter), -1);
  }

  public Argument argument(int parameter, @Nullable ByteBuffer value, boolean isBinary) {
    WireType type = parameterType(parameter);
    return new Argument(
        types[parameter],
        value == null
            ? null
            : isBinary ? BinaryForms.read(type, value) : type.accept(Utf8.decode(value)));
  }

  /** Values with which to find out the columns. */
  public List<Argument> blankArguments() {
    settleTypes();
    return IntStream.range(0, types.length)
        .mapToObj(at -> new Argument(types[at], arrays.contains(at) ? "{}" : null))
        .toList();
  }

  /** For a query, or for the one that this statement holds. */
  public ReadyStatement query(List<Lexeme> query, List<Argument> arguments) {
    boolean isNewProgram = meetProgram();
    if (repeated == null) {
      repeated = new RepeatedQuery(queries, new QuerySnippet(query, List.of()), false);
    }
    RepeatedQuery.OpenLookup open = repeated.lookup(arguments);
    ReadyStatement work =
        open == null ? queries.work(query, arguments) : ready(open, query, arguments);
    return checked(work, isNewProgram);
  }

  public ReadyStatement write(ClientStatement.Write write, List<Argument> arguments) {
    boolean isNewProgram = meetProgram();
    // One TRUNCATE may stand for several deletions.
    if (plan == null || !(statement instanceof ClientStatement.Write)) {
      plan = WritePlan.of(write, queries);
    }
    return checked(plan.work(arguments), isNewProgram);
  }

  @SuppressWarnings("ReferenceEquality") // A program is decoded once, and is costly to compare.
  private boolean meetProgram() {
    Program latest = queries.transaction().program();
    if (latest == program) {
      return false;
    }
    program = latest;
    repeated = null;
    plan = null;
    return true;
  }

  /** Drivers keep a statement's columns, and prepare it again when they get this error. */
  private ReadyStatement checked(ReadyStatement work, boolean isNewProgram) {
    if (isNewProgram && described != null && !described.equals(work.columns())) {
      program = null;
      throw SqlState.NOT_SUPPORTED.saying(SqlFailure.STALE_STATEMENT);
    }
    described = work.columns();
    return work;
  }

  private void settleTypes() {
    if (areTypesSettled) {
      return;
    }
    var inference = new ParameterTypes(queries, types);
    List<Lexeme> query =
        statement instanceof ClientStatement.Ask ask
            ? ask.query()
            : statement instanceof ClientStatement.Declare cursor ? cursor.query() : List.of();
    if (statement instanceof ClientStatement.Write write) {
      WritePlan.of(write, queries).infer(inference);
    } else if (!query.isEmpty() && !queries.readsCatalogs(query)) {
      inference.infer(new QuerySnippet(query, List.of()));
    }
    areTypesSettled = true;
  }

  private ReadyStatement ready(
      RepeatedQuery.OpenLookup open, List<Lexeme> query, List<Argument> arguments) {
    return ReadyStatement.selecting(
        open.described(),
        (isAlone, rows) -> {
          if (!open.tryRun(
              queries.transaction(),
              arguments,
              List.of(),
              row -> rows.accept(open.texts().of(row)))) {
            queries.work(query, arguments).runner().run(isAlone, rows);
          }
        });
  }
}
