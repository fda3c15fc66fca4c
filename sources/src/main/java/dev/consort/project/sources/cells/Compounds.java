package dev.consort.project.sources.cells;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.JsonDocument;
import dev.consort.algebra.values.JsonParts;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads the cells that have parts: JSON, and arrays. */
final class Compounds {
  private Compounds() {}

  /** Either as PostgreSQL prints it, or as an array of JSON. */
  static ArrayValue toArray(String text, Type type, TypedCells cells) {
    Type element = type.element();
    List<@Nullable Object> values = new ArrayList<>();
    if (text.startsWith("[")) {
      for (JsonDocument part : JsonParts.values((JsonDocument) parsed(text, Type.JSON))) {
        String kind = part.kind();
        if (!element.isJson() && (part.isArray() || part.isObject())) {
          throw new Misfit(
              "has an element that is not one plain value", "declare the column as jsonb");
        }
        String written =
            kind.equals("string") && !element.isJson()
                ? JsonParts.unquoted(part)
                : JsonDocument.textOfEmbedded(part.text());
        values.add(kind.equals("null") ? null : element(written, element, cells));
      }
    } else {
      for (Object part : (ArrayValue) parsed(text, Type.TEXT.array())) {
        values.add(part == null ? null : element((String) part, element, cells));
      }
    }
    return new ArrayValue(type, values);
  }

  private static @Nullable Object element(String text, Type type, TypedCells cells) {
    try {
      return cells.value(text, type, true);
    } catch (Misfit misfit) {
      throw new Misfit("has an element that " + misfit.getMessage(), misfit.help());
    }
  }

  /** The value that a cast from the text gives. */
  static Object parsed(String text, Type type) {
    try {
      return Domain.of(type).parse(text);
    } catch (ConsortException invalid) {
      Problem problem = invalid.problems().get(0);
      boolean isPastLimit =
          problem.category() == Problem.Category.LIMIT
              || problem.code() == Problem.Code.NUMBER_OUT_OF_RANGE
              || problem.code() == Problem.Code.TIME_OUT_OF_RANGE;
      throw new Misfit(
          "is not a valid "
              + (type.isArray() ? "array" : type)
              + (isPastLimit ? ": " + problem.message() : ""),
          example(type));
    }
  }

  private static String example(Type type) {
    return switch (type.kind()) {
      case ENUM -> "its labels are " + String.join(", ", type.labels());
      case INTERVAL -> "write it as `1 day 02:30:00` or `P1DT2H30M`";
      case UUID -> "write 32 hexadecimal digits, with or without hyphens";
      case BYTEA -> "write `\\x` and then two hexadecimal digits for each byte";
      case ARRAY -> "write it as `{a,b}` or `[\"a\", \"b\"]`";
      case TEXT,
          INT,
          FLOAT,
          DECIMAL,
          BOOL,
          DATE,
          TIMESTAMP,
          REAL,
          NUMERIC,
          TIMESTAMPTZ,
          TIME,
          JSON,
          JSONB,
          FOREIGN ->
          "";
    };
  }
}
