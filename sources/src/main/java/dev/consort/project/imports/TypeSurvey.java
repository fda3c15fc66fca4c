package dev.consort.project.imports;

import dev.consort.algebra.Type;
import dev.consort.formats.Format;
import dev.consort.formats.RecordReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the types of a source's columns. The decimal mark, the pattern of dates and the markers of
 * null are options of the whole source, so they are chosen from what all columns show.
 */
final class TypeSurvey {
  record Result(
      List<ColumnSurvey.Verdict> columns, Map<String, String> options, List<String> notes) {}

  private final List<ColumnSurvey> columns = new ArrayList<>();
  private final Map<String, String> given;

  TypeSurvey(Format format, List<@Nullable Type> stated, Map<String, String> given) {
    this.given = given;
    // Where a file can tell a number from text, "12" is text.
    boolean marksNumbers =
        switch (format) {
          case JSON, JSONL, XLSX, PARQUET -> true;
          case CSV, TSV, XML, NTRIPLES, TURTLE, RDFXML -> false;
        };
    for (Type type : stated) {
      columns.add(new ColumnSurvey(type, marksNumbers, given));
    }
  }

  void add(@Nullable String[] cells, RecordReader reader) {
    for (int i = 0; i < cells.length; i++) {
      String cell = cells[i];
      if (cell != null) {
        columns.get(i).add(cell, reader.isLiteral(i), reader.line());
      }
    }
  }

  Result result() {
    boolean needsComma = columns.stream().anyMatch(column -> column.provesMark(","));
    boolean needsPoint = columns.stream().anyMatch(column -> column.provesMark("."));
    String mark =
        given.getOrDefault("decimal", needsComma == needsPoint ? "" : needsComma ? "," : ".");
    String pattern =
        given.getOrDefault(
            "date_format",
            columns.stream()
                .flatMap(column -> column.provenPattern().stream())
                .findFirst()
                .orElse(""));

    Set<String> markers = new TreeSet<>();
    for (ColumnSurvey column : columns) {
      if (!column.verdict(mark, pattern, ColumnSurvey.MARKERS).type().equals(Type.TEXT)) {
        markers.addAll(column.markers());
      }
    }
    markers.removeIf(
        marker ->
            given.containsKey("nulls")
                || columns.stream().anyMatch(column -> column.couldMean(marker)));
    List<ColumnSurvey.Verdict> verdicts =
        columns.stream().map(column -> column.verdict(mark, pattern, markers)).toList();

    Map<String, String> options = new LinkedHashMap<>();
    if (columns.stream()
        .anyMatch(
            column ->
                column.hasCommas() && column.verdict(mark, pattern, markers).type().isNumber())) {
      options.put("decimal", mark.isEmpty() ? "." : mark);
    }
    if (!pattern.isEmpty()) {
      options.put("date_format", pattern);
    }
    List<String> notes = new ArrayList<>();
    if (!markers.isEmpty()) {
      boolean isOne = markers.size() == 1 && !given.containsKey("null");
      options.put(isOne ? "null" : "nulls", String.join("|", markers));
      notes.add(
          "in every column, "
              + String.join(" and ", markers)
              + (markers.size() == 1 ? " is" : " are")
              + " read as null");
    }
    return new Result(verdicts, options, notes);
  }
}
