package dev.consort.broker.values;

import java.math.BigDecimal;
import java.util.List;

/** An atomic value, of one of the types that the shared engine knows. */
public sealed interface Atomic extends Item {
  /** The value cast to a string. */
  String text();

  /** The name of its type, for errors. */
  String type();

  /** A string. */
  record Text(String text) implements Atomic {
    @Override
    public String type() {
      return "xs:string";
    }
  }

  /** The value of a node, which takes its type from what it is used with. */
  record Untyped(String text) implements Atomic {
    @Override
    public String type() {
      return "xs:untypedAtomic";
    }
  }

  /** True or false. */
  record Bool(boolean value) implements Atomic {
    private static final List<Item> TRUE = List.of(new Bool(true));
    private static final List<Item> FALSE = List.of(new Bool(false));

    public static List<Item> sequence(boolean value) {
      return value ? TRUE : FALSE;
    }

    @Override
    public String text() {
      return String.valueOf(value);
    }

    @Override
    public String type() {
      return "xs:boolean";
    }
  }

  /** A number of any type. */
  sealed interface Numeric extends Atomic {
    double toDouble();
  }

  /** An integer or a decimal. */
  record Exact(BigDecimal value, boolean integer) implements Numeric {
    public static Exact of(long value) {
      return new Exact(BigDecimal.valueOf(value), true);
    }

    @Override
    public double toDouble() {
      return value.doubleValue();
    }

    @Override
    public String text() {
      return (value.scale() > 0 ? value.stripTrailingZeros() : value).toPlainString();
    }

    @Override
    public String type() {
      return integer ? "xs:integer" : "xs:decimal";
    }
  }

  /** A double. */
  record Real(double toDouble) implements Numeric {
    @Override
    public String text() {
      return SchemaNumbers.format(toDouble);
    }

    @Override
    public String type() {
      return "xs:double";
    }
  }
}
