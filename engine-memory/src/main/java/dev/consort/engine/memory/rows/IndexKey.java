package dev.consort.engine.memory.rows;

import dev.consort.algebra.Expr;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.Scalar;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What rows are looked up by: some of their columns, or expressions over them as atom 0. */
public final class IndexKey {
  private final List<Expr> parts;
  private final int[] columns;
  private final boolean isComputed;

  private IndexKey(List<Expr> parts, int[] columns, boolean isComputed) {
    this.parts = parts;
    this.columns = columns;
    this.isComputed = isComputed;
  }

  public static IndexKey ofColumns(int... columns) {
    return new IndexKey(List.of(), columns, false);
  }

  public static IndexKey ofFirst(int count) {
    int[] columns = new int[count];
    Arrays.setAll(columns, column -> column);
    return ofColumns(columns);
  }

  /** The parts cannot fail. */
  public static IndexKey of(List<Expr> parts) {
    int[] columns = new int[parts.size()];
    for (int key = 0; key < columns.length; key++) {
      if (!(parts.get(key) instanceof Expr.Field field)) {
        return new IndexKey(parts, ofFirst(columns.length).columns, true);
      }
      columns[key] = field.column();
    }
    return ofColumns(columns);
  }

  public boolean isComputed() {
    return isComputed;
  }

  /** Where the key's cells are, in the rows themselves or in what is computed from them. */
  int[] columns() {
    return columns;
  }

  /** Gives a function from a row's number to the codes of its key, in an array that it reuses. */
  IntFunction<long[]> reader(RowStore rows, ValueDictionary dictionary) {
    long[] codes = new long[columns.length];
    if (!isComputed) {
      return row -> {
        Arrays.setAll(codes, key -> rows.cell(row, columns[key]));
        return codes;
      };
    }
    Coding[] codings = Coding.of(parts.stream().map(Expr::type).toList());
    List<Scalar<Integer>> scalars =
        parts.stream()
            .map(part -> Evaluator.<Integer>compile(part, field -> cell(field, rows, dictionary)))
            .toList();
    return row -> {
      Arrays.setAll(codes, key -> codings[key].encode(scalars.get(key).of(row), dictionary));
      return codes;
    };
  }

  private static Scalar<Integer> cell(Expr.Field field, RowStore rows, ValueDictionary dictionary) {
    Coding coding = new Coding(field.type());
    return row -> coding.decode(rows.cell(row, field.column()), dictionary);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || (other instanceof IndexKey key
            && Arrays.equals(columns, key.columns)
            && isComputed == key.isComputed
            && (!isComputed || parts.equals(key.parts)));
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(columns);
  }
}
