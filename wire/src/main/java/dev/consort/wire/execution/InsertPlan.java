package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.statements.ClientStatement;
import dev.consort.wire.statements.ClientStatement.OnConflict;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.statements.QueryText;
import dev.consort.wire.transactions.GivenRows;
import dev.consort.wire.transactions.MatchKey;
import dev.consort.wire.types.PgType;
import dev.consort.wire.types.WireType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code INSERT}. The constants of a {@code VALUES} go to their columns without being compiled. */
final class InsertPlan extends WritePlan {
  private static final String PAIRS = "#pairs";

  private final ClientStatement.Insert statement;
  private final List<Integer> positions;
  private @Nullable RepeatedQuery resolution;

  InsertPlan(ClientStatement.Insert statement, ClientQueries queries) {
    super(statement, queries);
    this.statement = statement;
    this.positions = target.positions(statement.columns());
    if (!statement.rows().isEmpty()) {
      requireWidth(statement.rows().get(0).size());
    }
  }

  @Override
  String verb() {
    return "INSERT 0";
  }

  @Override
  void inferOwn(ParameterTypes parameters) {
    for (List<List<Lexeme>> row : statement.rows()) {
      for (int at = 0; at < row.size(); at++) {
        parameters.assign(row.get(at), target.columns().get(positions.get(at)));
        parameters.infer(selecting(row.get(at)));
      }
    }
    parameters.infer(new QuerySnippet(statement.query(), List.of()));
    OnConflict conflict = statement.conflict();
    if (conflict != null && !conflict.assignments().isEmpty()) {
      target.infer(conflict.assignments(), parameters);
      parameters.infer(resolving(conflict));
    }
  }

  @Override
  List<@Nullable Object[]> change(List<Argument> arguments) {
    List<@Nullable Object[]> rows =
        statement.rows().isEmpty() ? selected(arguments) : listed(arguments);
    OnConflict conflict = statement.conflict();
    if (conflict != null) {
      return upsert(rows, conflict, arguments);
    }
    rows.forEach(row -> queries.transaction().insert(target.relation(), row));
    return rows;
  }

  private void requireWidth(int width) {
    if (width > positions.size() || width < statement.columns().size()) {
      throw statement
          .target()
          .table()
          .error("INSERT has " + width + " values for " + positions.size() + " columns");
    }
  }

  private List<@Nullable Object[]> selected(List<Argument> arguments) {
    CompiledQuery query =
        queries.compile(new QuerySnippet(statement.query(), List.of()), arguments);
    requireWidth(query.columns().size());
    List<ColumnFit> fits = target.fits(positions, query.columns());
    List<@Nullable Object[]> rows = query.rows(queries.transaction(), List.of());
    rows.replaceAll(
        values -> {
          @Nullable Object[] row = new Object[target.columns().size()];
          for (int at = 0; at < fits.size(); at++) {
            row[positions.get(at)] = fits.get(at).of(values[at]);
          }
          return row;
        });
    return rows;
  }

  private List<@Nullable Object[]> listed(List<Argument> arguments) {
    List<ColumnFit> fromText =
        target.columns().stream().map(column -> new ColumnFit(Type.TEXT, column)).toList();
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (List<List<Lexeme>> cells : statement.rows()) {
      Cancellation.current().check();
      @Nullable Object[] row = new Object[fromText.size()];
      for (int at = 0; at < cells.size(); at++) {
        int position = positions.get(at);
        Column column = target.columns().get(position);
        Argument constant = constant(cells.get(at), column, arguments);
        try {
          row[position] =
              constant == null
                  ? computed(cells.get(at), column, arguments)
                  : fromText.get(position).of(constant.text());
        } catch (ConsortException failure) {
          throw SqlFailure.of(failure).at(cells.get(at).get(0).offset());
        }
      }
      rows.add(row);
    }
    return rows;
  }

  /** A cell's value, if the column reads its text as an assignment would convert it. */
  private static @Nullable Argument constant(
      List<Lexeme> cell, Column column, List<Argument> arguments) {
    Lexeme last = cell.get(cell.size() - 1);
    WireType wanted = WireType.of(column);
    boolean isNegative = cell.size() == 2 && cell.get(0).is("-");
    if (last.kind() == Lexeme.Kind.NUMBER && (cell.size() == 1 || isNegative)) {
      boolean isWhole = last.text().chars().allMatch(Character::isDigit);
      return column.type().isNumber() && (isWhole || !wanted.base().isInteger())
          ? new Argument(null, isNegative ? "-" + last.text() : last.text())
          : null;
    } else if (cell.size() > 1) {
      return null;
    } else if (last.kind() == Lexeme.Kind.PARAMETER) {
      Argument given = arguments.get(last.parameter());
      WireType type = Objects.requireNonNullElse(given.type(), wanted);
      boolean widens = !type.isArray() && type.base().isInteger() && column.type().isNumber();
      return given.isText() || given.text() == null || widens || type.oid() == wanted.oid()
          ? given
          : null;
    } else if (last.is("null", "default")) {
      return new Argument(null, null);
    }
    return last.kind() == Lexeme.Kind.STRING || (last.is("true", "false") && wanted.is(PgType.BOOL))
        ? new Argument(null, last.text())
        : null;
  }

  private @Nullable Object computed(List<Lexeme> cell, Column column, List<Argument> arguments) {
    CompiledQuery query = queries.compile(selecting(cell), arguments);
    List<@Nullable Object[]> rows = query.rows(queries.transaction(), List.of());
    if (rows.size() != 1 || query.columns().size() != 1) {
      throw cell.get(0).unsupported("a value of several rows or columns");
    }
    return new ColumnFit(query.columns().get(0).type(), column).of(rows.get(0)[0]);
  }

  private static QuerySnippet selecting(List<Lexeme> cell) {
    return new QuerySnippet(QuerySnippet.join("SELECT", Lexeme.bracketed(cell)), List.of());
  }

  /** A key with a null conflicts with nothing. */
  private List<@Nullable Object[]> upsert(
      List<@Nullable Object[]> rows, OnConflict conflict, List<Argument> arguments) {
    MatchKey key = target.table().key(key(conflict));
    Map<List<@Nullable Object>, @Nullable Object[]> proposed = new HashMap<>();
    List<@Nullable Object[]> inserted = new ArrayList<>();
    for (@Nullable Object[] row : rows) {
      List<@Nullable Object> values = key.of(row);
      if (values.contains(null) || proposed.putIfAbsent(values, row) == null) {
        inserted.add(row);
      } else if (!conflict.assignments().isEmpty()) {
        throw SqlState.CARDINALITY
            .saying("ON CONFLICT DO UPDATE cannot change a row twice")
            .withHint("give each key once");
      }
    }
    List<@Nullable Object[]> existing = new ArrayList<>();
    queries.transaction().claim(target.relation(), key, proposed.keySet(), existing::add);
    Set<@Nullable Object[]> excluded = Collections.newSetFromMap(new IdentityHashMap<>());
    existing.forEach(row -> excluded.add(proposed.get(key.of(row))));
    inserted.removeIf(excluded::contains);
    List<@Nullable Object[]> changed = new ArrayList<>();
    if (!conflict.assignments().isEmpty()) {
      existing.replaceAll(
          row ->
              Stream.concat(
                      Stream.of(row), Stream.of(Objects.requireNonNull(proposed.get(key.of(row)))))
                  .toArray());
      changed.addAll(resolve(conflict, existing, arguments));
    }
    inserted.forEach(row -> queries.transaction().insert(target.relation(), row));
    changed.addAll(inserted);
    return changed;
  }

  /** The columns that the statement names, or else the source's key, or else all. */
  private List<Integer> key(OnConflict conflict) {
    return queries.transaction().program().governance().keys().stream()
        .filter(key -> conflict.key().isEmpty())
        .filter(key -> key.relation().equalsIgnoreCase(target.relation().node()))
        .map(Governance.Key::columns)
        .findFirst()
        .orElseGet(() -> target.positions(conflict.key()));
  }

  /** Updates rows that are each followed by the proposed row that met them. */
  private List<@Nullable Object[]> resolve(
      OnConflict conflict, List<@Nullable Object[]> pairs, List<Argument> arguments) {
    if (resolution == null) {
      resolution = new RepeatedQuery(queries, resolving(conflict), true);
    }
    RepeatedQuery.Found found = resolution.rows(arguments, List.of(new GivenRows(pairs(), pairs)));
    return update(conflict.assignments(), found.columns(), found.rows());
  }

  /** Gives each row that is to be updated, and then its new values. It needs no join. */
  private QuerySnippet resolving(OnConflict conflict) {
    return new QuerySnippet(
        QuerySnippet.join(
            List.of("SELECT", alias, ".*", values(conflict.assignments())),
            List.of("FROM", Lexeme.name(PAIRS), half(0), alias, half(1), "excluded"),
            QuerySnippet.where(conflict.where())),
        List.of(pairs()));
  }

  private Relation pairs() {
    List<Column> columns = new ArrayList<>();
    for (Column column :
        Stream.concat(target.columns().stream(), target.columns().stream()).toList()) {
      columns.add(new Column("#" + columns.size(), column.type(), column.declared()));
    }
    return GivenRows.relation(PAIRS, columns);
  }

  /** Gives the first or the second row of a pair its columns' names. Its alias must follow. */
  private String half(int which) {
    int width = target.columns().size();
    return IntStream.range(0, width)
        .mapToObj(
            at ->
                QueryText.quoted("#" + (which * width + at))
                    + " AS "
                    + QueryText.quoted(target.columns().get(at).name()))
        .collect(Collectors.joining(", ", ", LATERAL (SELECT ", ") AS"));
  }
}
