package dev.consort.cli.terminal;

import dev.consort.formats.Printable;
import java.util.List;
import java.util.regex.Pattern;

/** The part of a source line around a fault, safe to show, and the marks that go under it. */
record Excerpt(String line, String underline) {
  private static final int CONTEXT = 80;
  private static final Pattern PASSWORD =
      Pattern.compile(
          "(://[^:/@\\s]{0,200}:|(?i:password=))((?<=:)[^\\s\"']{1,500}(?=@)|(?<==)[^&\\s\"']+)");

  /** A database's password is taken as it is typed, with any spaces and quotes. */
  private static final Pattern DATABASE_PASSWORD =
      Pattern.compile(
          "(?i)(postgres(?:ql)?://(?:[^:/@\\s]{0,200}:(?=[^\\n]*@)|[^\"\\n]{0,2000}?password=))"
              + "((?<=:)(?:\\\\.|[^\"\\n]){1,500}(?=@)|(?<==)(?:\\\\.|[^&\"\\n]){1,500})");

  /** Tokens also travel as a web address's user name, or under any name in its query. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?i)(https?://(?:[^?\\s\"']{0,2000}\\?)?)((?<=/)[^/\\s\"']{1,500}(?=@)|(?<=\\?)[^\\s\"']+)");

  /** A catalog or a store may take a key under any name. */
  private static final Pattern SPARK_OPTION =
      Pattern.compile("([?&](?:catalog|spark)\\.[\\w.-]{1,200}=)([^&\\s\"']+)");

  /** Columns and lengths count code points. Column 0 underlines nothing. */
  static Excerpt of(String source, int column, int length) {
    int[] points = withoutPasswords(source).codePoints().toArray();
    int start = Math.min(Math.max(column - 1, 0), points.length);
    int end = Math.min(start + Math.min(Math.max(length, 1), CONTEXT), points.length);
    int from = Math.max(0, start - CONTEXT);
    int to = Math.min(points.length, end + CONTEXT);
    String before = (from > 0 ? "…" : "") + shown(points, from, start);
    String span = shown(points, start, end);
    String after = shown(points, end, to) + (to < points.length ? "…" : "");
    return new Excerpt(
        before + span + after,
        column == 0
            ? ""
            : " ".repeat(Printable.width(before)) + "^".repeat(Math.max(1, Printable.width(span))));
  }

  /** Stars out the passwords in URLs, keeping every column where it was. */
  static String withoutPasswords(String text) {
    var masked = new StringBuilder(text);
    for (Pattern secret : List.of(DATABASE_PASSWORD, PASSWORD, TOKEN, SPARK_OPTION)) {
      var password = secret.matcher(text);
      while (password.find()) {
        masked.replace(password.start(2), password.end(2), "*".repeat(password.group(2).length()));
      }
    }
    return masked.toString();
  }

  private static String shown(int[] points, int from, int to) {
    return Printable.escape(new String(points, from, to - from).replace("\t", "    "));
  }
}
