package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import java.util.Comparator;

/**
 * The values of one type. No method takes or gives null.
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

  /**
   * The value that a cast from this text gives.
   *
   * @throws dev.consort.algebra.errors.ConsortException if there is none
   */
  Object parse(String text);

  /** The text that a cast of this value gives. */
  String print(Object value);

  /** Matches the texts that {@link #parse} considers, once trimmed and in lower case. */
  String syntax();
}
