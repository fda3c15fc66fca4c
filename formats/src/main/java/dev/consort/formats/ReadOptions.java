package dev.consort.formats;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. An option left null is taken from the file itself.
 *
 * @param header false if there is none, so that columns go by position
 * @param quote one character, or the empty string if cells are never quoted
 * @param nullText what stands for null, besides an empty cell
 * @param repeatsMerged whether a cell merged over several rows counts in each, or only in the first
 */
public record ReadOptions(
    @Nullable Format format,
    boolean header,
    @Nullable Character separator,
    @Nullable String quote,
    @Nullable String nullText,
    @Nullable Charset encoding,
    @Nullable String sheet,
    @Nullable Boolean repeatsMerged) {

  public static final ReadOptions DEFAULT =
      new ReadOptions(null, true, null, null, null, null, null, null);

  /** The options that {@link #parse} reads. */
  public static final List<String> NAMES =
      List.of("format", "header", "separator", "quote", "null", "encoding", "sheet", "merged");

  public ReadOptions {
    if (quote != null && quote.length() > 1) {
      throw invalid("quote", quote, "one character, or \"\" for none");
    }
    if (separator != null) {
      String text = separator.toString();
      if (List.of("\n", "\r", quote == null ? "\"" : quote).contains(text)) {
        throw invalid("separator", text, "neither the quote nor a line ending");
      }
    }
  }

  /**
   * Reads the options in {@link #NAMES} as users write them, and leaves others to the caller.
   *
   * @throws IllegalArgumentException with a message for the user, if a value is not allowed
   */
  public static ReadOptions parse(Map<String, String> options) {
    String format = options.get("format");
    String separator = options.get("separator");
    String encoding = options.get("encoding");
    String merged = options.get("merged");
    return new ReadOptions(
        format == null ? null : parseFormat(format),
        parseHeader(options.getOrDefault("header", "true")),
        separator == null ? null : parseSeparator(separator),
        options.get("quote"),
        options.get("null"),
        encoding == null ? null : parseEncoding(encoding),
        options.get("sheet"),
        merged == null ? null : parseMerged(merged));
  }

  /** The declared format, or else the one that the file's name gives. */
  public Optional<Format> formatOf(String file) {
    return format == null ? Format.ofFile(file) : Optional.of(format);
  }

  private static Format parseFormat(String value) {
    return Format.named(value)
        .orElseThrow(() -> invalid("format", value, "one of " + List.of(Format.values())));
  }

  private static boolean parseHeader(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid("header", value, "true or false");
    };
  }

  private static boolean parseMerged(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "repeat" -> true;
      case "once" -> false;
      default -> throw invalid("merged", value, "repeat or once");
    };
  }

  private static Character parseSeparator(String value) {
    if (value.equals("\\t") || value.equalsIgnoreCase("tab")) {
      return '\t';
    }
    if (value.length() != 1) {
      throw invalid("separator", value, "one character");
    }
    return value.charAt(0);
  }

  private static Charset parseEncoding(String value) {
    try {
      return Charset.forName(value.equalsIgnoreCase("latin-1") ? "latin1" : value);
    } catch (IllegalArgumentException unknown) {
      throw invalid("encoding", value, "a name such as utf-8, windows-1252 or utf-16le");
    }
  }

  private static IllegalArgumentException invalid(String option, String value, String expected) {
    return new IllegalArgumentException(
        "option `" + option + "` must be " + expected + ", not " + Printable.excerpt(value));
  }
}
