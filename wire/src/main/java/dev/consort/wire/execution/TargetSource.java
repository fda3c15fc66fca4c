package dev.consort.wire.execution;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Relation;
import dev.consort.project.sync.Names;
import dev.consort.wire.errors.SqlFailure;
import dev.consort.wire.errors.SqlState;
import dev.consort.wire.statements.ClientStatement.Assignment;
import dev.consort.wire.statements.Lexeme;
import dev.consort.wire.transactions.ClientTransaction;
import dev.consort.wire.transactions.GivenRows;
import dev.consort.wire.transactions.StoredTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The kept source that a statement changes. */
record TargetSource(Relation relation, StoredTable table) {
  static TargetSource named(Lexeme name, ClientTransaction transaction) {
    try {
      Relation source = Names.keptSource(transaction.program(), name.text(), Place.NOWHERE);
      return new TargetSource(source, transaction.tableOf(source));
    } catch (ConsortException failure) {
      throw SqlFailure.of(failure).at(name.offset());
    }
  }

  List<Column> columns() {
    return relation.columns();
  }

  /** The positions of some columns, or of all if none is named. */
  List<Integer> positions(List<Lexeme> names) {
    List<Integer> positions = new ArrayList<>();
    for (Lexeme name : names) {
      int position = position(name);
      if (positions.contains(position)) {
        throw SqlState.DUPLICATE_COLUMN
            .saying("the column `" + name.text() + "` is named twice")
            .at(name.offset());
      }
      positions.add(position);
    }
    return names.isEmpty() ? table.allColumns() : positions;
  }

  /** What a query must be told of, in order to read {@link #table} by its node's name. */
  List<Relation> hiddenTable() {
    return table.node().equals(relation.node())
        ? List.of()
        : List.of(GivenRows.relation(table.node(), columns()));
  }

  void infer(List<Assignment> assignments, ParameterTypes parameters) {
    assignments.forEach(
        each -> parameters.assign(each.value(), columns().get(position(each.column()))));
  }

  /**
   * Makes the new rows of an update.
   *
   * @param given the columns of a query that gives an old row, and then a value for each assignment
   */
  UnaryOperator<@Nullable Object[]> updating(List<Assignment> assignments, List<Column> given) {
    int width = columns().size();
    List<Integer> positions = positions(assignments.stream().map(Assignment::column).toList());
    List<ColumnFit> fits = fits(positions, given.subList(width, given.size()));
    return both -> {
      @Nullable Object[] row = Arrays.copyOf(both, width);
      for (int at = 0; at < fits.size(); at++) {
        row[positions.get(at)] = fits.get(at).of(both[width + at]);
      }
      return row;
    };
  }

  /** For values of some types that go into the columns at some positions. */
  List<ColumnFit> fits(List<Integer> positions, List<Column> given) {
    return IntStream.range(0, given.size())
        .mapToObj(at -> new ColumnFit(given.get(at).type(), columns().get(positions.get(at))))
        .toList();
  }

  private int position(Lexeme name) {
    List<String> known = columns().stream().map(Column::name).toList();
    return IntStream.range(0, known.size())
        .filter(at -> known.get(at).equalsIgnoreCase(name.text()))
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.UNKNOWN_COLUMN
                    .saying("`" + relation.name() + "` has no column `" + name.text() + "`")
                    .withHint(Spelling.didYouMean(name.text(), known))
                    .at(name.offset()));
  }
}
