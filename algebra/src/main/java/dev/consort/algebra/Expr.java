package dev.consort.algebra;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A typed scalar expression over the atoms of one {@link Term}. It is serializable only so that it
 * can travel to Spark's executors; nothing stores that form.
 *
 * <p>Planning spends most of its time comparing and rewriting expressions, usually before the JVM
 * has optimised anything. So these methods are plain code, without streams or generated equality.
 */
public sealed interface Expr extends Serializable {
  Type type();

  /** A column of one of the term's atoms, both counted from 0. */
  record Field(int atom, int column, Type type) implements Expr {
    /** The column that a stored set or a change keeps beside each row: a weight or a rank. */
    public static final int TALLY = -1;

    public static Field tally(int atom) {
      return new Field(atom, TALLY, Type.INT);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Field field
          && atom == field.atom
          && column == field.column
          && type.equals(field.type);
    }

    @Override
    public int hashCode() {
      return atom * 1021 + column;
    }
  }

  /** A constant, in the Java class that {@link Type} names. */
  record Literal(@Nullable Object value, Type type) implements Expr {}

  /** A function applied to arguments that already have the types that it takes. */
  record Call(Function function, List<Expr> arguments, Type type) implements Expr {
    public Call {
      arguments = List.copyOf(arguments);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return this == other
          || (other instanceof Call call
              && function == call.function
              && arguments.equals(call.arguments)
              && type.equals(call.type));
    }

    @Override
    public int hashCode() {
      return arguments.hashCode() * 257 + function.name().hashCode();
    }
  }

  static Expr of(boolean value) {
    return new Literal(value, Type.BOOL);
  }

  static Expr of(long value) {
    return new Literal(value, Type.INT);
  }

  static Expr of(String value) {
    return new Literal(value, Type.TEXT);
  }

  static Expr nullOf(Type type) {
    return new Literal(null, type);
  }

  /** A call whose result is {@code bool}. */
  static Expr test(Function function, Expr... arguments) {
    return new Call(function, List.of(arguments), Type.BOOL);
  }

  /** The first columns of one atom, in order. */
  static List<Expr> fields(int atom, List<Type> types) {
    return IntStream.range(0, types.size())
        .<Expr>mapToObj(column -> new Field(atom, column, types.get(column)))
        .toList();
  }

  /** This expression and all below it, parents first. */
  default Stream<Expr> parts() {
    List<Expr> parts = new ArrayList<>();
    addPartsTo(parts);
    return parts.stream();
  }

  private void addPartsTo(List<Expr> parts) {
    parts.add(this);
    if (this instanceof Call call) {
      for (Expr argument : call.arguments()) {
        argument.addPartsTo(parts);
      }
    }
  }

  /** The fields that it reads, with repeats. */
  default Stream<Field> fields() {
    return parts().filter(Field.class::isInstance).map(Field.class::cast);
  }

  /** Applies {@code rewrite} to every part, children first. */
  default Expr rewrite(UnaryOperator<Expr> rewrite) {
    if (this instanceof Call call) {
      Expr[] arguments = new Expr[call.arguments().size()];
      for (int index = 0; index < arguments.length; index++) {
        arguments[index] = call.arguments().get(index).rewrite(rewrite);
      }
      return rewrite.apply(new Call(call.function(), List.of(arguments), call.type()));
    }
    return rewrite.apply(this);
  }

  /** Replaces each field. */
  default Expr substitute(java.util.function.Function<Field, Expr> replacement) {
    return rewrite(part -> part instanceof Field field ? replacement.apply(field) : part);
  }

  /** Whether some values make it an error, as an overflow or a division by zero is. */
  default boolean canFail() {
    if (!(this instanceof Call call) || call.function() == Function.ATTEMPT) {
      return false;
    }
    boolean canFail = call.function().canFail(call);
    for (int index = 0; !canFail && index < call.arguments().size(); index++) {
      canFail = call.arguments().get(index).canFail();
    }
    return canFail;
  }

  /** The same value, but null where it is an infinite date, timestamp or instant. */
  default Expr finite() {
    return Hazards.mayBeInfinite(this) ? new Call(Function.FINITE, List.of(this), type()) : this;
  }

  /** The same value, but null where this would fail. */
  default Expr attempted() {
    return canFail() ? new Call(Function.ATTEMPT, List.of(this), type()) : this;
  }

  /** As {@link #attempted}, but an equality stays one, so that engines can still join on it. */
  default Expr attemptedSides() {
    return this instanceof Call call
            && (call.function() == Function.EQUAL || call.function() == Function.SAME)
        ? new Call(call.function(), call.arguments().stream().map(Expr::attempted).toList(), type())
        : attempted();
  }
}
