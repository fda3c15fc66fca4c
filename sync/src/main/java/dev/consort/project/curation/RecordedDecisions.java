package dev.consort.project.curation;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Attribution;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Decision;
import dev.consort.project.RecordedDecision;
import dev.consort.project.RowPattern;
import dev.consort.project.Unknown;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.Values;
import dev.consort.rules.ParsedRow;
import dev.consort.rules.WrittenDecision;
import dev.consort.rules.checking.WrittenCell;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The decisions that a program's own files hold, with their authors, times and reasons. */
public final class RecordedDecisions {
  private final List<RecordedDecision> all;
  private final Map<RowPattern, List<RecordedDecision>> byRow;

  public RecordedDecisions(List<ProgramFile> files, Program program) {
    this.all = in(files, program);
    this.byRow = all.stream().collect(Collectors.groupingBy(each -> unplaced(each.pattern())));
  }

  /** In order of file and line. */
  public static List<RecordedDecision> in(List<ProgramFile> files, Program program) {
    return Compiler.ruleFiles(files).stream()
        .flatMap(file -> WrittenDecision.in(file, program).stream())
        .map(
            each -> {
              RowPattern pattern = pattern(each.row(), each.place());
              return new RecordedDecision(
                  each.accepts() ? Decision.Verdict.ACCEPT : Decision.Verdict.REJECT,
                  Values.pattern(each.row().relation(), pattern),
                  pattern,
                  each.attribution());
            })
        .toList();
  }

  public List<RecordedDecision> all() {
    return all;
  }

  /** Those on exactly this row or pattern. */
  public List<RecordedDecision> on(RowPattern pattern) {
    return byRow.getOrDefault(unplaced(pattern), List.of());
  }

  /** The record of a decision that is in force. One that a peer has published has only its row. */
  public RecordedDecision of(Decision.Verdict verdict, Relation relation, RowPattern pattern) {
    return on(pattern).stream()
        .filter(each -> each.verdict() == verdict)
        .findFirst()
        .orElseGet(
            () ->
                new RecordedDecision(
                    verdict, Values.pattern(relation, pattern), pattern, Attribution.NONE));
  }

  public static RowPattern pattern(ParsedRow row, Place place) {
    Map<Integer, @Nullable Object> values = new TreeMap<>();
    for (int column = 0; column < row.cells().size(); column++) {
      if (row.cells().get(column) instanceof WrittenCell.Value cell) {
        values.put(column, cell.value());
      } else if (row.cells().get(column) instanceof WrittenCell.Unknown cell) {
        values.put(column, new Unknown(cell.name()));
      }
    }
    return new RowPattern(row.relation().name(), values, place);
  }

  static RowPattern unplaced(RowPattern pattern) {
    return new RowPattern(pattern.relation(), pattern.values(), Place.NOWHERE);
  }
}
