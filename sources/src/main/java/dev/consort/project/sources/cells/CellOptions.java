package dev.consort.project.sources.cells;

import dev.consort.formats.Printable;
import dev.consort.formats.ReadOptions;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about how values are spelled. Null means that nothing was said.
 *
 * @param decimalMark a point or a comma
 */
public record CellOptions(
    @Nullable Character decimalMark,
    @Nullable DateTimeFormatter dateFormat,
    Set<String> nullTexts) {
  public static final CellOptions DEFAULT = new CellOptions(null, null, Set.of());

  /** The options that only typed cells have. */
  public static final List<String> NAMES = List.of("decimal", "date_format");

  /**
   * Reads {@link #NAMES}, {@code null} and {@code nulls} as users write them.
   *
   * @throws IllegalArgumentException with a message for the user, if a value is not allowed
   */
  public static CellOptions parse(Map<String, String> options) {
    String mark = options.get("decimal");
    if (mark != null && !mark.equals(".") && !mark.equals(",")) {
      throw new IllegalArgumentException(
          "option `decimal` must be \".\" or \",\", not " + Printable.excerpt(mark));
    }
    String pattern = options.get("date_format");
    return new CellOptions(
        mark == null ? null : mark.charAt(0),
        pattern == null ? null : DatePattern.compile(pattern),
        ReadOptions.nullTexts(options));
  }
}
