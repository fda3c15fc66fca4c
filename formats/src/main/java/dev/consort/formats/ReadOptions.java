package dev.consort.formats;

import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. An option left null is taken from the file itself.
 *
 * @param header false if there is none, so that columns go by position
 * @param headerLine the line that is the header, or 0 if it is to be found
 * @param quote one character, or the empty string if cells are never quoted
 * @param comment what a line starts with that is no record
 * @param nullTexts what stands for null, besides an empty cell
 * @param repeatsMerged whether a cell merged over several rows counts in each, or only in the first
 * @param rows the path to the rows of JSON or XML
 */
public record ReadOptions(
    @Nullable Format format,
    boolean header,
    long headerLine,
    @Nullable Character separator,
    @Nullable String quote,
    boolean backslashEscapes,
    @Nullable String comment,
    Set<String> nullTexts,
    @Nullable Charset encoding,
    @Nullable String sheet,
    @Nullable Boolean repeatsMerged,
    @Nullable String rows) {

  public static final ReadOptions DEFAULT = parse(Map.of());

  /** The options that {@link #parse} reads. */
  public static final List<String> NAMES =
      List.of(
          "format",
          "header",
          "separator",
          "quote",
          "backslash_escapes",
          "comment",
          "null",
          "nulls",
          "encoding",
          "sheet",
          "merged",
          "rows");

  public ReadOptions {
    if (quote != null && quote.length() > 1) {
      throw invalid("quote", quote, "one character, or \"\" for none");
    }
    if (comment != null && comment.isEmpty()) {
      throw invalid("comment", comment, "what a comment starts with, such as \"#\"");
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
    String header = options.getOrDefault("header", "true");
    boolean isLine = header.matches("[1-9][0-9]{0,17}");
    return new ReadOptions(
        format == null ? null : parseFormat(format),
        isLine || parseSwitch("header", header, "true, false or the number of a line"),
        isLine ? Long.parseLong(header) : 0,
        separator == null ? null : parseSeparator(separator),
        options.get("quote"),
        parseSwitch(
            "backslash_escapes",
            options.getOrDefault("backslash_escapes", "false"),
            "true or false"),
        options.get("comment"),
        nullTexts(options),
        encoding == null ? null : parseEncoding(encoding),
        options.get("sheet"),
        merged == null ? null : parseMerged(merged),
        options.get("rows"));
  }

  /** The texts that the options {@code null} and {@code nulls} name. */
  public static Set<String> nullTexts(Map<String, String> options) {
    Set<String> texts = new HashSet<>();
    if (options.containsKey("null")) {
      texts.add(options.get("null"));
    }
    if (options.containsKey("nulls")) {
      texts.addAll(List.of(options.get("nulls").split("\\|", -1)));
    }
    return Set.copyOf(texts);
  }

  public boolean isNull(@Nullable String cell) {
    return cell == null || nullTexts.contains(cell);
  }

  /** Replaces, in place, each text that stands for null. */
  public @Nullable String[] withNulls(@Nullable String[] record) {
    for (int i = 0; !nullTexts.isEmpty() && i < record.length; i++) {
      record[i] = isNull(record[i]) ? null : record[i];
    }
    return record;
  }

  /** The declared format, or else the one that the file's name gives. */
  public Optional<Format> formatOf(String file) {
    return format == null ? Format.ofFile(file) : Optional.of(format);
  }

  private static Format parseFormat(String value) {
    return Format.named(value)
        .orElseThrow(() -> invalid("format", value, "one of " + List.of(Format.values())));
  }

  private static boolean parseSwitch(String option, String value, String expected) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid(option, value, expected);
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
