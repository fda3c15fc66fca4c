package dev.consort.algebra.values;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import java.util.Comparator;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The values of one type. No method takes null.
 *
 * <p>They compare in PostgreSQL's order, and then by their texts. So only values that print alike
 * compare as 0, and two are equal in SQL when their {@link #canonical} forms do.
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
      case REAL -> RealDomain.INSTANCE;
      case NUMERIC -> NumericDomain.INSTANCE;
      case TIMESTAMPTZ -> InstantDomain.of(type);
      case TIME -> TimeDomain.INSTANCE;
      case UUID -> UuidDomain.INSTANCE;
      case BYTEA -> BytesDomain.INSTANCE;
      case ENUM, FOREIGN -> new LabelDomain(type);
      case JSON -> JsonDomain.AS_WRITTEN;
      case JSONB -> JsonDomain.NORMAL;
      case ARRAY -> new ArrayDomain(type, of(type.element()));
    };
  }

  /** A domain of a value's Java class, or null if no type has that class. */
  static @Nullable Domain ofValue(Object value) {
    return value instanceof ArrayValue array
        ? of(array.type())
        : DomainsByClass.ALL.get(value.getClass());
  }

  /** What some reading gives, or null if it fails. */
  static @Nullable Object orNull(Supplier<Object> reading) {
    try {
      return reading.get();
    } catch (ConsortException invalid) {
      return null;
    }
  }

  Class<?> javaClass();

  /** Its plainest value, for wherever any value will do. */
  Object zero();

  /** A caller's value as a column stores it, or null if a column cannot hold exactly that. */
  default @Nullable Object admit(Object value) {
    return javaClass().isInstance(value) ? value : null;
  }

  /**
   * The value that a cast from this text gives.
   *
   * @throws ConsortException if there is none
   */
  Object parse(String text);

  /** The text that a cast of this value gives. */
  default String print(Object value) {
    return value.toString();
  }

  /** A text that the databases read back as this value. It need not be the shortest. */
  default String exactText(Object value) {
    return print(value);
  }

  /** A value as a rule would write it, with no character that could drive a terminal. */
  default String literal(Object value) {
    return TextDomain.INSTANCE.literal(print(value));
  }

  /** The value of an {@link #exactText}, which need not be checked again. */
  default Object restore(String exactText) {
    return parse(exactText);
  }

  /** The one value that stands for all that equal this one in SQL. */
  default Object canonical(Object value) {
    return value;
  }

  /** A value's place on a line, from which the planner estimates ranges, or NaN if it has none. */
  default double position(Object value) {
    return Double.NaN;
  }

  /** Matches the texts that {@link #parse} considers, once trimmed and in lower case. */
  default String syntax() {
    return ".*";
  }
}
