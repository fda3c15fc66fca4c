package dev.consort.project.adoption;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes names and strings, and finds the names of several parts in SQL that others wrote. */
final class SqlSpelling {
  private static final String PART = "(?:\"(?:[^\"]|\"\")++\"|[\\p{L}_][\\p{L}\\p{N}_$]*+)";

  /** A comment, a string, or a name with any dots, which is the first group. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(%1$s(?:\\.%1$s)*+)(?!')|--[^\\n]*+|/\\*.*?\\*/|[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|(\\$\\w*+\\$).*?\\2"
              .formatted(PART));

  /** What may follow a table in {@code FROM} where it has no alias. */
  private static final Pattern NO_ALIAS =
      Pattern.compile(
          "(?is)(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+(?:$|[,);]|(?:where|group|having|window|order|limit|offset|fetch"
              + "|union|intersect|except|join|inner|left|right|full|cross|natural|on|using)\\b)");

  private static final Set<String> RESERVED =
      Set.of(
          """
          all and any array as asc asymmetric between both case cast check collate column constraint
          create cross default desc distinct do else end except false fetch for foreign from full
          grant group having ilike in inner intersect into is isnull join lateral leading left like
          limit natural not notnull null offset on only or order outer overlaps placing primary
          references right select similar some symmetric table tablesample then to trailing true
          union unique user using variadic when where window with"""
              .split("\\s", -1));

  private SqlSpelling() {}

  static String name(String name) {
    return name.matches("[a-z_][a-z0-9_]*") && !RESERVED.contains(name) ? name : quoted(name);
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** Each name in some SQL, as its parts. One without quotes is in lower case. */
  static List<List<String>> names(String sql) {
    return TOKEN
        .matcher(sql)
        .results()
        .filter(token -> token.group(1) != null)
        .map(token -> parts(token.group(1)))
        .distinct()
        .toList();
  }

  static List<String> parts(String written) {
    return Pattern.compile(PART)
        .matcher(written)
        .results()
        .map(java.util.regex.MatchResult::group)
        .map(
            part ->
                part.startsWith("\"")
                    ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
                    : part.toLowerCase(Locale.ROOT))
        .toList();
  }

  /** How a query reads one of the project's relations, even where a {@code WITH} has its name. */
  static String reference(String relation, String query) {
    String hiding =
        "(?i)\\b"
            + Pattern.quote(relation)
            + "\"?\\s*(\\([^()]*\\)\\s*)?as\\s*(not\\s+)?(materialized\\s*)?\\(";
    return (Pattern.compile(hiding).matcher(query).find() ? "public." : "") + name(relation);
  }

  /**
   * Replaces the names of tables, or of types after {@code ::}. A table keeps its old name as an
   * alias, since its columns may be written under that.
   */
  static String replace(String sql, Map<List<String>, String> replacements) {
    return TOKEN
        .matcher(sql)
        .replaceAll(
            token ->
                Matcher.quoteReplacement(
                    token.group(1) == null ? token.group() : replaced(sql, token, replacements)));
  }

  private static String replaced(
      String sql, java.util.regex.MatchResult token, Map<List<String>, String> replacements) {
    List<String> parts = parts(token.group());
    String replacement = replacements.get(parts);
    if (replacement == null) {
      List<String> table = parts.subList(0, parts.size() - 1);
      return replacements.containsKey(table)
          ? name(table.get(table.size() - 1)) + "." + name(parts.get(table.size()))
          : token.group();
    }
    String old = parts.get(parts.size() - 1);
    if (sql.startsWith("(", token.end())) {
      return token.group();
    } else if (sql.startsWith(".", token.end())) {
      return name(old);
    }
    boolean needsAlias =
        !sql.startsWith("::", token.start() - 2)
            && !replacement
                .replaceFirst("^public\\.", "")
                .equals(name(old.toLowerCase(Locale.ROOT)))
            && NO_ALIAS.matcher(sql).region(token.end(), sql.length()).lookingAt();
    return needsAlias ? replacement + " " + name(old) : replacement;
  }
}
