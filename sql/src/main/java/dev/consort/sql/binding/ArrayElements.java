package dev.consort.sql.binding;

import dev.consort.algebra.errors.Place;
import dev.consort.sql.tree.SqlExpression;
import dev.consort.sql.tree.SqlExpression.ArrayOf;
import dev.consort.sql.tree.SqlExpression.CastTo;
import dev.consort.sql.tree.SqlExpression.PlainLiteral;
import dev.consort.sql.tree.WrittenType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes apart the arrays that {@code ANY}, {@code ALL} and {@code unnest} accept: those that are
 * written out.
 */
final class ArrayElements {
  /** A quoted or a bare element, and the comma or brace after it. */
  private static final Pattern ELEMENT =
      Pattern.compile("(?s)\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"\\s*+|([^\"\\\\{},]++))([,}])");

  private ArrayElements() {}

  /** Of {@code ARRAY[1, 2]} or {@code '{1,2}'}, under any casts. */
  static List<SqlExpression> of(SqlExpression array, Environment environment) {
    if (array instanceof ArrayOf) {
      return array.children();
    } else if (array instanceof CastTo cast && cast.type().name().endsWith("[]")) {
      WrittenType type = new WrittenType(cast.type().name().replace("[]", ""), cast.type().place());
      return of(cast.value(), environment).stream()
          .<SqlExpression>map(element -> new CastTo(element, type, cast.place()))
          .toList();
    } else if (array instanceof PlainLiteral literal && literal.value() instanceof String text) {
      return read(text.strip(), literal.place())
          .orElseThrow(() -> environment.invalid("expected an array such as '{1,2}'", array));
    }
    throw environment.unsupported("an array that is not written out", array);
  }

  private static Optional<List<SqlExpression>> read(String text, Place place) {
    if (text.matches("\\{\\s*}")) {
      return Optional.of(List.of());
    }
    List<SqlExpression> elements = new ArrayList<>();
    Matcher element = ELEMENT.matcher(text);
    int start = 1;
    while (text.startsWith("{") && element.region(start, text.length()).lookingAt()) {
      elements.add(new PlainLiteral(value(element), place));
      start = element.end();
      if (element.group(3).equals("}")) {
        return start == text.length() ? Optional.of(elements) : Optional.empty();
      }
    }
    return Optional.empty();
  }

  private static @Nullable String value(Matcher element) {
    if (element.group(1) != null) {
      return element.group(1).replaceAll("(?s)\\\\(.)", "$1");
    }
    String bare = element.group(2).trim();
    return bare.equalsIgnoreCase("null") ? null : bare;
  }
}
