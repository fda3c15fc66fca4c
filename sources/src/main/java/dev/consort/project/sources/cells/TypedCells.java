package dev.consort.project.sources.cells;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.JsonDocument;
import dev.consort.algebra.values.JsonParts;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Types the cells of one file. It remembers how the file writes numbers, so use one per file. */
public final class TypedCells {
  /** How {@code show} starts an unknown in JSON. */
  private static final String UNKNOWN = "{\"unknown\":\"";

  private final CellOptions options;
  private final Numbers numbers;

  public TypedCells(CellOptions options) {
    this.options = options;
    numbers = new Numbers(options.decimalMark());
  }

  /**
   * As {@link #value(String, Type, boolean)}, and within the column's declared limit.
   *
   * @param isJson whether the file is JSON, where a cell that is not literal is a string
   */
  public @Nullable Object value(String cell, Column column, boolean literal, boolean isJson) {
    Type type = column.type();
    String text = cell;
    if (isJson && type.isJson()) {
      text = literal ? JsonDocument.textOfEmbedded(cell) : JsonParts.quoted(cell);
    }
    Object value = value(text, type, literal);
    Object held = value == null ? null : column.limited(value);
    if (value != null && held == null) {
      throw new Misfit("does not fit " + column.typeName(), "declare the column as " + type);
    }
    return held;
  }

  /**
   * The value of a cell, in the Java class of the type's {@link Domain}.
   *
   * @param literal whether the file itself typed the cell, so that no local spelling applies
   * @throws Misfit if the cell has no such value, or could have two
   */
  public @Nullable Object value(String cell, Type type, boolean literal) {
    if (literal && cell.startsWith(UNKNOWN) && !type.isJson()) {
      throw new Misfit(
          "is an unknown, which a source cannot hold", "`show --certain` leaves such rows out");
    }
    if (type.kind() == Type.Kind.TEXT
        || type.kind() == Type.Kind.FOREIGN
        || type.labels().contains(cell)) {
      return storable(cell);
    }
    String text = unpadded(cell);
    if (text.isEmpty() || (options.nullTexts().contains(text) && !(literal && type.isJson()))) {
      return null;
    }
    return switch (type.kind()) {
      case TEXT, FOREIGN -> cell;
      case INT -> numbers.toInt(text, literal);
      case FLOAT -> numbers.toFloat(text, literal);
      case DECIMAL -> numbers.toDecimal(text, type, literal);
      case BOOL -> toBool(text);
      case DATE -> Dates.toDate(text, options.dateFormat());
      case TIMESTAMP -> Dates.toTimestamp(text, options.dateFormat());
      case TIMESTAMPTZ -> Dates.toInstant(text, options.dateFormat(), type);
      case TIME -> Dates.toTime(text);
      case REAL -> Compounds.parsed(String.valueOf(numbers.toFloat(text, literal)), type);
      case NUMERIC -> Compounds.parsed(numbers.plain(text, literal), type);
      case JSON -> Compounds.parsed(storable(cell), type);
      case INTERVAL, UUID, BYTEA, ENUM, JSONB -> Compounds.parsed(storable(text), type);
      case ARRAY -> Compounds.toArray(text, type, this);
    };
  }

  /** A number of any size, respelt as Java reads it. Otherwise as {@link #value}. */
  public @Nullable String numeral(String cell, boolean literal) {
    String text = unpadded(cell);
    return text.isEmpty() || options.nullTexts().contains(text)
        ? null
        : numbers.plain(text, literal);
  }

  private static Boolean toBool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> throw new Misfit("is not a bool", "write true or false, yes or no, or 1 or 0");
    };
  }

  /** Escapes in JSON can spell what databases refuse, or would silently replace. */
  private static String storable(String text) {
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      if (character == 0) {
        throw new Misfit("holds the character U+0000, which text cannot", "");
      }
      if (Character.isSurrogate(character)) {
        if (!Character.isSupplementaryCodePoint(text.codePointAt(i))) {
          throw new Misfit("holds half of a surrogate pair, which is not Unicode text", "");
        }
        i++;
      }
    }
    return text;
  }

  private static String unpadded(String cell) {
    int start = 0;
    int end = cell.length();
    while (start < end && isPadding(cell.charAt(start))) {
      start++;
    }
    while (start < end && isPadding(cell.charAt(end - 1))) {
      end--;
    }
    return cell.substring(start, end);
  }

  private static boolean isPadding(char character) {
    return (character <= ' ' || character >= 0x80)
        && (Character.isWhitespace(character) || Character.isSpaceChar(character));
  }
}
