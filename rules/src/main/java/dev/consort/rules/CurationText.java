package dev.consort.rules;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.WrittenCells;
import dev.consort.rules.syntax.Statement;
import dev.consort.rules.syntax.StatementReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Edits the decisions in the text of a rule file, and leaves every other character as it is. */
public final class CurationText {
  /** A text in quotes, or else a comment as group 1. */
  private static final Pattern COMMENT =
      Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"|(//[^\n]*+\n?|/\\*.*?\\*/)", Pattern.DOTALL);

  private static final Pattern LINE_END = Pattern.compile("\n");

  private final String text;
  private final List<Integer> lineStarts = new ArrayList<>();
  private final List<Statement.Decision> decisions;

  /** Reads a file whose lines end in line feeds, or throws what is wrong with its syntax. */
  public CurationText(ProgramFile file) {
    List<Statement> statements = new ArrayList<>();
    List<Problem> problems = new ArrayList<>();
    StatementReader.read(file, statements, problems);
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
    text = file.text();
    decisions =
        statements.stream()
            .filter(Statement.Decision.class::isInstance)
            .map(Statement.Decision.class::cast)
            .toList();
    lineStarts.add(0);
    LINE_END.matcher(text).results().forEach(end -> lineStarts.add(end.end()));
  }

  /**
   * The text with one statement per row, in the place of the first earlier decision on that row or
   * else at the end. An empty statement only removes the earlier ones.
   */
  public String with(Map<ParsedRow, String> statements) {
    Map<String, Relation> relations = new HashMap<>();
    statements.keySet().forEach(row -> relations.put(row.relation().node(), row.relation()));
    Map<ParsedRow, String> unwritten = new LinkedHashMap<>(statements);
    StringBuilder edited = new StringBuilder();
    int copied = 0;
    for (Statement.Decision decision : decisions) {
      Relation relation = relations.get(decision.row().name().key());
      ParsedRow row = relation == null ? null : subject(decision, relation);
      if (row != null && statements.containsKey(row)) {
        int start = offset(decision.start());
        int end = offset(decision.stop()) + 1;
        edited.append(text, copied, start);
        copied =
            replace(
                edited,
                commentsIn(text.substring(start, end))
                    + Objects.requireNonNullElse(unwritten.remove(row), ""),
                end);
      }
    }
    edited.append(text, copied, text.length());

    for (String statement : unwritten.values()) {
      if (!statement.isEmpty()) {
        edited
            .append(startsLine(edited, edited.length()) ? "" : "\n")
            .append(statement)
            .append('\n');
      }
    }
    return edited.toString();
  }

  /** Returns where copying goes on. A line left empty goes too. */
  private int replace(StringBuilder edited, String replacement, int end) {
    edited.append(replacement);
    int indent = edited.length();
    while (indent > 0 && isBlank(edited.charAt(indent - 1))) {
      indent--;
    }
    int rest = end;
    while (rest < text.length() && isBlank(text.charAt(rest))) {
      rest++;
    }
    if (!replacement.isEmpty() || !startsLine(edited, indent)) {
      return end;
    }
    Matcher lineEnd = LINE_END.matcher(text).region(rest, text.length());
    if (lineEnd.lookingAt()) {
      edited.setLength(indent);
      return lineEnd.end();
    }
    return rest;
  }

  private int offset(Place place) {
    return text.offsetByCodePoints(lineStarts.get((int) place.line() - 1), place.column() - 1);
  }

  static @Nullable ParsedRow subject(Statement.Decision decision, Relation relation) {
    return decision.row().name().key().equals(relation.node())
        ? WrittenCells.of(decision.row(), relation, true, new ArrayList<>())
            .map(cells -> new ParsedRow(relation, cells))
            .orElse(null)
        : null;
  }

  private static String commentsIn(String statement) {
    return COMMENT
        .matcher(statement)
        .results()
        .map(found -> found.group(1))
        .filter(Objects::nonNull)
        .collect(Collectors.joining());
  }

  private static boolean startsLine(StringBuilder text, int index) {
    return index == 0 || text.charAt(index - 1) == '\n';
  }

  private static boolean isBlank(char character) {
    return character == ' ' || character == '\t';
  }
}
