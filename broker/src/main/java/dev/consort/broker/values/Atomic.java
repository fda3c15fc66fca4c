package dev.consort.broker.values;

import dev.consort.broker.regex.XpathRegex;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** A date or a dateTime. One without a zone counts as UTC. */
  record Moment(LocalDateTime local, @Nullable ZoneOffset zone, boolean isDate) implements Atomic {
    public Instant instant() {
      return local.toInstant(zone == null ? ZoneOffset.UTC : zone);
    }

    /** A number that never orders two moments the wrong way round, though it may not part them. */
    public double seconds() {
      Instant instant = instant();
      return instant.getEpochSecond() + instant.getNano() / 1e9;
    }

    @Override
    public String text() {
      return TimeTexts.format(this);
    }

    @Override
    public String type() {
      return isDate ? "xs:date" : "xs:dateTime";
    }
  }

  /** A duration, whose type is named by the cast that makes it. */
  record TimeSpan(Builtin cast, int months, Duration time) implements Atomic {
    @Override
    public String text() {
      return TimeTexts.format(this);
    }

    @Override
    public String type() {
      return cast.spelling();
    }
  }

  /** The constant that stands for a call's pattern and flags. No query can get hold of one. */
  record Regex(XpathRegex regex) implements Atomic {
    @Override
    public String text() {
      return regex.toString();
    }

    @Override
    public String type() {
      return "regular expression";
    }
  }
}
