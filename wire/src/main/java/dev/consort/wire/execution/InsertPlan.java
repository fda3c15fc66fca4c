package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.program.Relation;
import dev.consort.wire.catalogs.DeclaredKeys;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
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
  private @Nullable List<MatchKey> keys;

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
    List<@Nullable Object[]> changed = new ArrayList<>();
    if (conflict != null && conflict.assignments().isEmpty()) {
      rows = withoutConflicts(rows, conflict);
    } else if (conflict != null) {
      changed.addAll(updateConflicts(rows, conflict, arguments));
    }
    rows.forEach(row -> queries.transaction().insert(target.relation(), row));
    changed.addAll(rows);
    return changed;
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

  /** The rows that meet no row, stored or earlier among them. A key with a null meets none. */
  private List<@Nullable Object[]> withoutConflicts(
      List<@Nullable Object[]> rows, OnConflict conflict) {
    Map<MatchKey, Set<List<@Nullable Object>>> taken = new LinkedHashMap<>();
    for (MatchKey key : keys(conflict)) {
      taken.put(
          key,
          existing(rows, key).stream().map(key::of).collect(Collectors.toCollection(HashSet::new)));
    }
    List<@Nullable Object[]> free = new ArrayList<>();
    for (@Nullable Object[] row : rows) {
      if (taken.entrySet().stream()
          .noneMatch(key -> key.getValue().contains(key.getKey().of(row)))) {
        free.add(row);
        taken.forEach((key, values) -> values.addAll(whole(Collections.singletonList(row), key)));
      }
    }
    return free;
  }

  /**
   * Updates the rows that some meet. Gives those as they now are, and leaves the others in the
   * list.
   */
  private List<@Nullable Object[]> updateConflicts(
      List<@Nullable Object[]> rows, OnConflict conflict, List<Argument> arguments) {
    MatchKey key = keys(conflict).get(0);
    Map<List<@Nullable Object>, @Nullable Object[]> proposed = new HashMap<>();
    for (@Nullable Object[] row : rows) {
      if (proposed.put(key.of(row), row) != null && !key.of(row).contains(null)) {
        throw SqlState.CARDINALITY
            .saying("ON CONFLICT DO UPDATE cannot change a row twice")
            .withHint("give each key once");
      }
    }
    List<@Nullable Object[]> pairs = existing(rows, key);
    Set<List<@Nullable Object>> taken = whole(pairs, key);
    rows.removeIf(row -> taken.contains(key.of(row)));
    pairs.replaceAll(
        row ->
            Stream.concat(
                    Stream.of(row), Stream.of(Objects.requireNonNull(proposed.get(key.of(row)))))
                .toArray());
    return resolve(conflict, pairs, arguments);
  }

  private List<@Nullable Object[]> existing(List<@Nullable Object[]> rows, MatchKey key) {
    List<@Nullable Object[]> existing = new ArrayList<>();
    queries.transaction().claim(target.relation(), key, whole(rows, key), existing::add);
    return existing;
  }

  /** The rows' values of a key, where none is null. */
  private static Set<List<@Nullable Object>> whole(List<@Nullable Object[]> rows, MatchKey key) {
    return rows.stream()
        .map(key::of)
        .filter(values -> !values.contains(null))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The columns that the statement names, or else the source's keys, or else all its columns. */
  private List<MatchKey> keys(OnConflict conflict) {
    if (keys == null) {
      List<List<Integer>> declared =
          conflict.key().isEmpty()
              ? new DeclaredKeys(queries.transaction().catalog()).of(target.relation())
              : List.of();
      keys =
          (declared.isEmpty() ? List.of(target.positions(conflict.key())) : declared)
              .stream().map(target.table()::key).toList();
    }
    return keys;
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
