package dev.consort.algebra;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a column's declaration says beyond its {@link Type}. An {@code integer} is stored and
 * computed as any {@code int} is, so no node knows of this. It limits what the column takes in, and
 * steers how SQL checks a result, types a sum or orders a text. For an array, it is about the
 * elements.
 *
 * @param length the characters of a {@code varchar} or a {@code char}, or 0 for no limit
 * @param collation the order of a table's text, where that is not by code point, or the empty text
 */
public record DeclaredType(Form form, int length, String collation) {
  public static final DeclaredType SMALLINT = of(Form.SMALLINT, 0);
  public static final DeclaredType INTEGER = of(Form.INTEGER, 0);
  public static final DeclaredType COMPUTED_INTEGER = of(Form.COMPUTED_INTEGER, 0);

  /** The types of SQL that are an {@code int} or a {@code text} with a limit. */
  public enum Form {
    SMALLINT,
    INTEGER,
    /** A result that PostgreSQL types as {@code integer}. Clients see it as a {@code bigint}. */
    COMPUTED_INTEGER,
    TEXT,
    VARCHAR,
    /** A text that is padded with spaces, which do not count. */
    CHAR
  }

  public static DeclaredType of(Form form, int length) {
    return new DeclaredType(form, length, "");
  }

  /** There are no arrays of these, whose elements would be compared with their spaces. */
  public static boolean isChar(@Nullable DeclaredType declared) {
    return declared != null && declared.form == Form.CHAR;
  }

  public DeclaredType collated(String other) {
    return new DeclaredType(form, length, other);
  }

  /** Whether the sum of such values is an {@code int}, and not a decimal. */
  public boolean isNarrowInt() {
    return form == Form.SMALLINT || form == Form.INTEGER || form == Form.COMPUTED_INTEGER;
  }

  public long largestInt() {
    return form == Form.SMALLINT
        ? Short.MAX_VALUE
        : form == Form.INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE;
  }

  /** An int or a text as the column holds it, or null if it is past the limit. */
  public @Nullable Object admit(Object value) {
    if (value instanceof Long number) {
      return number <= largestInt() && number >= -largestInt() - 1 ? value : null;
    }
    var text = (String) value;
    int excess = length == 0 ? 0 : text.codePointCount(0, text.length()) - length;
    if (excess > 0) {
      // As in PostgreSQL, spaces past the end are dropped.
      return text.endsWith(" ".repeat(excess)) ? text.substring(0, text.length() - excess) : null;
    }
    return form == Form.CHAR ? text + " ".repeat(-excess) : text;
  }

  @Override
  public String toString() {
    return form == Form.COMPUTED_INTEGER
        ? Type.INT.toString()
        : form.name().toLowerCase(Locale.ROOT) + (length == 0 ? "" : "(" + length + ")");
  }
}
