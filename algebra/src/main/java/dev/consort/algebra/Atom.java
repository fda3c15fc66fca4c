package dev.consort.algebra;

import dev.consort.algebra.functions.Functions;
import java.util.List;
import java.util.function.UnaryOperator;

/** One factor of a {@link Term}. */
public sealed interface Atom {
  /** How a table's rows count. Definitions use only {@link #ONCE}. */
  enum Reading {
    /** Each stored row has weight 1. */
    ONCE,
    /** Each stored row has its tally as its weight. */
    WEIGHTED,
    /** A node's rows as they were before its change: the rows minus the change, not netted. */
    BEFORE
  }

  /** An atom that reads a table. */
  sealed interface Read extends Atom {
    Table table();

    Reading reading();
  }

  /** The rows of a table. */
  record Scan(Table table, Reading reading) implements Read {}

  /**
   * Weight 1 where no row of the table meets every condition of {@code match}, and 0 elsewhere.
   * Only {@code match} may use this atom's fields, and it cannot fail.
   *
   * <p>In a definition at most one row may match, as when {@code match} fixes every column of a
   * set. The atom then equals {@code 1 - set}, and its change is the set's change, negated. Keeping
   * the factor whole spares the 2^k terms that k negations would multiply out to.
   */
  record Absent(Table table, Reading reading, List<Expr> match) implements Read {
    public Absent {
      match = List.copyOf(match);
      if (match.stream().anyMatch(Expr::canFail)) {
        throw new IllegalArgumentException("a match cannot fail: " + match);
      }
    }
  }

  /**
   * An atom that computes its rows, which have one column. It has none if an operand is null. The
   * operands read only earlier atoms, and cannot fail.
   */
  sealed interface Generator extends Atom {
    Type type();

    /** What rules call it. */
    String function();
  }

  /** One row per piece of a text. */
  record Split(Expr text, Expr separator) implements Generator {
    @Override
    public Type type() {
      return Type.TEXT;
    }

    @Override
    public String function() {
      return "split";
    }
  }

  /** One row per int from {@code start} up to but not including {@code stop}; none if too many. */
  record Range(Expr start, Expr stop) implements Generator {
    public static final long MOST_ROWS = 20_000_000;

    @Override
    public Type type() {
      return Type.INT;
    }

    @Override
    public String function() {
      return "range";
    }

    public Expr isTooLong() {
      // As decimals, no two ints are too far apart to subtract.
      Type wide = Type.decimal(19, 0);
      Expr length = Functions.call("-", Functions.cast(stop, wide), Functions.cast(start, wide));
      return length instanceof Expr.Literal known && known.value() instanceof Number number
          ? Expr.of(number.doubleValue() > MOST_ROWS)
          : Functions.call(">", length, Expr.of(MOST_ROWS));
    }

    /** Where an engine stops counting, or null if there are no rows. */
    public Expr end() {
      Expr hasRows =
          Expr.test(
              Function.AND,
              Expr.test(Function.LESS, start, stop),
              Expr.test(Function.NOT, isTooLong()));
      return new Expr.Call(Function.CASE, List.of(hasRows, stop, Expr.nullOf(Type.INT)), Type.INT);
    }
  }

  static Scan scan(String node) {
    return scan(Table.rows(node));
  }

  static Scan scan(Table table) {
    return new Scan(table, Reading.ONCE);
  }

  static Scan weighted(Table table) {
    return new Scan(table, Reading.WEIGHTED);
  }

  static Absent absent(Table table, List<Expr> match) {
    return new Absent(table, Reading.ONCE, match);
  }

  default List<Expr> expressions() {
    if (this instanceof Split split) {
      return List.of(split.text(), split.separator());
    }
    if (this instanceof Range range) {
      return List.of(range.start(), range.stop());
    }
    return this instanceof Absent absent ? absent.match() : List.of();
  }

  default Atom mapExpressions(UnaryOperator<Expr> map) {
    if (this instanceof Split split) {
      return new Split(map.apply(split.text()), map.apply(split.separator()));
    }
    if (this instanceof Range range) {
      return new Range(map.apply(range.start()), map.apply(range.stop()));
    }
    if (this instanceof Absent absent) {
      return new Absent(
          absent.table(), absent.reading(), absent.match().stream().map(map).toList());
    }
    return this;
  }
}
