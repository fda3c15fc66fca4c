package dev.consort.broker.values;

/** The six comparisons, in their general form ({@code =}) and their value form ({@code eq}). */
public enum Comparison {
  NOT_EQUAL("!=", "ne"),
  AT_MOST("<=", "le"),
  AT_LEAST(">=", "ge"),
  EQUAL("=", "eq"),
  LESS("<", "lt"),
  GREATER(">", "gt");

  private final String symbol;
  private final String word;

  Comparison(String symbol, String word) {
    this.symbol = symbol;
    this.word = word;
  }

  public String spelling(boolean general) {
    return general ? symbol : word;
  }

  /** The comparison that holds with the operands exchanged. */
  public Comparison mirrored() {
    return switch (this) {
      case LESS -> GREATER;
      case GREATER -> LESS;
      case AT_MOST -> AT_LEAST;
      case AT_LEAST -> AT_MOST;
      case EQUAL, NOT_EQUAL -> this;
    };
  }

  /** The general form, in which the value of a node takes the type of the other operand. */
  public boolean holdsLoosely(Atomic left, Atomic right) {
    return holds(adapt(left, right), adapt(right, left));
  }

  /** The value form, in which the value of a node is a string. */
  public boolean holds(Atomic left, Atomic right) {
    if (this == EQUAL && isText(left) && isText(right)) {
      return left.text().equals(right.text());
    }
    if ((this == EQUAL || this == NOT_EQUAL)
        && left instanceof Atomic.TimeSpan a
        && right instanceof Atomic.TimeSpan b) {
      return (a.months() == b.months() && a.time().equals(b.time())) == (this == EQUAL);
    }
    int order = compare(left, right);
    if (isNaN(left) || isNaN(right)) {
      return this == NOT_EQUAL;
    }
    return switch (this) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case GREATER -> order > 0;
      case AT_LEAST -> order >= 0;
    };
  }

  /** Orders two values of like type. The caller decides where NaN goes. */
  public static int compare(Atomic left, Atomic right) {
    if (isText(left) && isText(right)) {
      return byCodePoint(left.text(), right.text());
    }
    if (left instanceof Atomic.Exact a && right instanceof Atomic.Exact b) {
      return a.value().compareTo(b.value());
    }
    if (left instanceof Atomic.Numeric a && right instanceof Atomic.Numeric b) {
      // Adding zero turns -0 into 0.
      return Double.compare(a.toDouble() + 0.0, b.toDouble() + 0.0);
    }
    if (left instanceof Atomic.Bool a && right instanceof Atomic.Bool b) {
      return Boolean.compare(a.value(), b.value());
    }
    if (left instanceof Atomic.Moment a
        && right instanceof Atomic.Moment b
        && a.isDate() == b.isDate()) {
      return a.instant().compareTo(b.instant());
    }
    if (left instanceof Atomic.TimeSpan a
        && right instanceof Atomic.TimeSpan b
        && a.cast() == b.cast()
        && TimeArithmetic.hasSize(a)) {
      return a.months() == b.months()
          ? a.time().compareTo(b.time())
          : Integer.compare(a.months(), b.months());
    }
    throw DynamicException.wrongType(
        "an " + left.type() + " cannot be compared with an " + right.type());
  }

  public static boolean isNaN(Atomic value) {
    return value instanceof Atomic.Real real && Double.isNaN(real.toDouble());
  }

  static boolean isText(Atomic value) {
    return value instanceof Atomic.Untyped || value instanceof Atomic.Text;
  }

  private static int byCodePoint(String left, String right) {
    for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return left.codePointAt(i) - right.codePointAt(i);
      }
    }
    return left.length() - right.length();
  }

  private static Atomic adapt(Atomic value, Atomic other) {
    if (!(value instanceof Atomic.Untyped) || isText(other)) {
      return value;
    }
    if (other instanceof Atomic.Numeric) {
      return new Atomic.Real(SchemaNumbers.castToDouble(value));
    }
    return SchemaCasts.like(other, value);
  }
}
