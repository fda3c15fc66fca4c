package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The values of one type. No method takes null.
 *
 * <p>They compare in PostgreSQL's order, and two are equal in SQL exactly when they compare as 0.
 */
public interface Domain extends Comparator<Object> {
  static Domain of(Type type) {
    return switch (type.kind()) {
      case TEXT -> TextDomain.INSTANCE;
      case INT -> IntDomain.INSTANCE;
      case FLOAT -> FloatDomain.INSTANCE;
      case DECIMAL -> new DecimalDomain(type);
      case BOOL -> BoolDomain.INSTANCE;
      case DATE -> DateDomain.INSTANCE;
      case TIMESTAMP -> TimestampDomain.INSTANCE;
      case INTERVAL -> IntervalDomain.INSTANCE;
    };
  }

  /** A domain of a value's Java class, or null if no type has that class. */
  static @Nullable Domain ofValue(Object value) {
    return DomainsByClass.ALL.get(value.getClass());
  }

  Class<?> javaClass();

  /** Its plainest value, for wherever any value will do. */
  Object zero();

  /** A caller's value as a column stores it, or null if a column cannot hold exactly that. */
  @Nullable Object admit(Object value);

  /**
   * The value that a cast from this text gives.
   *
   * @throws dev.consort.algebra.errors.ConsortException if there is none
   */
  Object parse(String text);

  /** The text that a cast of this value gives. */
  String print(Object value);

  /** A text that the databases read back as this value. It need not be the shortest. */
  default String exactText(Object value) {
    return print(value);
  }

  /** A value as a rule would write it, with no character that could drive a terminal. */
  String literal(Object value);

  /** A value's place on a line, from which the planner estimates ranges, or NaN if it has none. */
  default double position(Object value) {
    return Double.NaN;
  }

  /** Matches the texts that {@link #parse} considers, once trimmed and in lower case. */
  String syntax();
}
