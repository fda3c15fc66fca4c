package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.transactions.ClientTransaction;
import dev.consort.wire.transactions.GivenRows;
import dev.consort.wire.transactions.ScanPlan;
import dev.consort.wire.types.PgType;
import dev.consort.wire.types.ResultColumn;
import dev.consort.wire.types.RowTexts;
import dev.consort.wire.types.WireType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A prepared statement's query under one program. If it is a lookup, one plan serves every run. */
final class RepeatedQuery {
  private final ClientQueries queries;
  private final QuerySnippet query;
  private final boolean readsGivenRows;
  private @Nullable OpenLookup lookup;
  private long runs;

  /** A lookup whose parameters are left open. */
  record OpenLookup(
      ScanPlan plan, List<Column> columns, List<ResultColumn> described, RowTexts texts) {
    /** As {@link ScanPlan#tryRun}. */
    boolean tryRun(
        ClientTransaction transaction,
        List<Argument> arguments,
        List<GivenRows> given,
        Consumer<@Nullable Object[]> rows) {
      @Nullable String[] values = new String[arguments.size()];
      Arrays.setAll(values, at -> arguments.get(at).text());
      // Only a literal is compared with a char(n) without its padding.
      for (String value : values) {
        if (value != null && value.endsWith(" ")) {
          return false;
        }
      }
      return plan.tryRun(transaction, values, given, rows);
    }
  }

  /** The rows of one run. */
  record Found(List<Column> columns, List<@Nullable Object[]> rows) {}

  /** If it {@code readsGivenRows}, it needs no key to be a lookup. */
  RepeatedQuery(ClientQueries queries, QuerySnippet query, boolean readsGivenRows) {
    this.readsGivenRows = readsGivenRows;
    this.queries = queries;
    this.query = query;
  }

  Found rows(List<Argument> arguments, List<GivenRows> given) {
    OpenLookup open = lookup(arguments);
    List<@Nullable Object[]> rows = new ArrayList<>();
    if (open != null && open.tryRun(queries.transaction(), arguments, given, rows::add)) {
      return new Found(open.columns(), rows);
    }
    CompiledQuery compiled = queries.compile(query, arguments);
    return new Found(compiled.columns(), compiled.rows(queries.transaction(), given));
  }

  /** The kept plan, if there is one. Most statements run once, so the first run gets none. */
  @Nullable OpenLookup lookup(List<Argument> arguments) {
    if (++runs == 2) {
      lookup = open(arguments);
    }
    return lookup;
  }

  /** A decimal's type follows from its value, so no one plan serves for all. */
  private @Nullable OpenLookup open(List<Argument> arguments) {
    List<PgType> types = new ArrayList<>();
    for (Argument argument : arguments) {
      WireType type = argument.type();
      if (type == null || type.isArray() || type.base() == PgType.NUMERIC) {
        return null;
      }
      types.add(type.base());
    }
    if (queries.readsCatalogs(query.lexemes()) || queries.callsSessionFunction(query.lexemes())) {
      return null;
    }
    try {
      CompiledQuery open = queries.compile(query, at -> Placeholders.sql(at, types.get(at)));
      List<Column> columns = open.columns();
      return ScanPlan.of(open.question(), open.program(), Placeholders::toField)
          .filter(
              plan ->
                  (readsGivenRows || plan.isLookup())
                      && queries.compile(query, arguments).columns().equals(columns))
          .map(
              plan ->
                  new OpenLookup(plan, columns, ResultColumn.of(columns), new RowTexts(columns)))
          .orElse(null);
    } catch (SqlFailure needsConstants) {
      return null;
    }
  }
}
