package dev.consort.project.curation;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.formats.Format;
import dev.consort.formats.FormatException;
import dev.consort.formats.Input;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.RecordReader;
import dev.consort.formats.Records;
import dev.consort.formats.TextFile;
import dev.consort.formats.WantedColumn;
import dev.consort.project.Decision;
import dev.consort.project.Unknown;
import dev.consort.project.folder.InputErrors;
import dev.consort.project.sources.cells.CellOptions;
import dev.consort.project.sources.cells.Misfit;
import dev.consort.project.sources.cells.TypedCells;
import dev.consort.project.sync.Names;
import dev.consort.project.sync.Values;
import dev.consort.rules.ParsedRow;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows to decide on from a file: facts, one a line, or what {@code conflicts} exports. A
 * table gives its column {@code row}, and JSON each of the {@code sides} that is left. Either may
 * have a {@code reason}.
 */
public final class DecisionReader {
  private static final int MOST_CHARACTERS = 64 << 20;
  private static final Pattern FACT =
      Pattern.compile("(\"(?:\\\\.|[^\"\\\\])*+\"|[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_.]*+)\\s*+\\(");
  private static final ReadOptions JSON = ReadOptions.parse(Map.of("format", "json"));

  private final Input input;
  private final Decision.Verdict verdict;
  private final Program program;
  private final TypedCells cells = new TypedCells(CellOptions.DEFAULT);
  private final List<Decision> decisions = new ArrayList<>();

  private DecisionReader(Input input, Decision.Verdict verdict, Program program) {
    this.input = input;
    this.verdict = verdict;
    this.program = program;
  }

  /** The input is opened more than once. An empty one holds no decisions. */
  public static List<Decision> read(Input input, Decision.Verdict verdict, Program program) {
    DecisionReader reader = new DecisionReader(input, verdict, program);
    try {
      if (Format.ofFile(input.name()).equals(Optional.of(Format.XLSX)) || !reader.readFacts()) {
        reader.readExport();
      }
    } catch (FormatException fault) {
      throw new ConsortException(
          List.of(
              InputErrors.problem(fault, 1)
                  .coded(Problem.Code.GENERAL)
                  .withHelp(
                      "give facts, one a line, or what `consort conflicts` prints as csv, tsv, json or xlsx; text is read as UTF-8")),
          fault);
    }
    return reader.decisions;
  }

  /** False if the first line that says anything does not begin as a fact does. */
  private boolean readFacts() {
    long number = 0;
    for (String written : TextFile.read(input, MOST_CHARACTERS).lines().toList()) {
      String line = written.strip();
      number++;
      if (!line.isEmpty() && !line.startsWith("//")) {
        if (decisions.isEmpty() && !FACT.matcher(line).lookingAt()) {
          return false;
        }
        add(line, "", number);
      }
    }
    return true;
  }

  private void readExport() {
    boolean isJson =
        Format.ofFile(input.name())
            .map(format -> format == Format.JSON || format == Format.JSONL)
            .orElseGet(
                () -> TextFile.read(input, MOST_CHARACTERS).stripLeading().matches("(?s)[\\[{].*"));
    if (isJson) {
      each(input, ReadOptions.DEFAULT, List.of("relation", "sides"), this::addConflict);
    } else {
      each(
          input,
          ReadOptions.DEFAULT,
          List.of("row"),
          record -> add(record.text("row"), record.text("reason"), record.line()));
    }
  }

  private void addConflict(Named conflict) {
    Place place = new Place(input.name(), conflict.line(), 0, 0);
    Relation relation = Names.relation(program, conflict.text("relation"), place);
    try {
      if (conflict.text("status").equals("stale")) {
        each(
            nested(conflict.text("decision")),
            JSON,
            List.of("row"),
            stale -> add(stale.text("row"), conflict.text("reason"), conflict.line()));
      } else {
        each(
            nested(conflict.text("sides")),
            JSON,
            List.of("row"),
            side ->
                add(
                    fact(relation, side.text("row")),
                    side.text("reason").isEmpty() ? conflict.text("reason") : side.text("reason"),
                    conflict.line()));
      }
    } catch (FormatException fault) {
      throw Problem.of(Problem.Category.INPUT, fault.problem()).at(place).exception();
    }
  }

  private String fact(Relation relation, String object) {
    List<WantedColumn> wanted =
        relation.columns().stream().map(column -> WantedColumn.named(column.name())).toList();
    try (RecordReader reader = Records.open(nested(object), JSON, wanted)) {
      @Nullable String[] texts =
          Objects.requireNonNullElse(reader.next(), new String[wanted.size()]);
      List<@Nullable Object> row = new ArrayList<>();
      for (int column = 0; column < texts.length; column++) {
        String text = texts[column];
        row.add(text == null ? null : value(reader, column, text, relation));
      }
      return Values.fact(relation, row);
    }
  }

  private @Nullable Object value(RecordReader reader, int column, String text, Relation relation) {
    if (relation.unknowns().contains(column)
        && reader.isLiteral(column)
        && text.matches("(?s)\\{\\s*\"unknown\".*")) {
      List<Unknown> named = new ArrayList<>();
      each(
          nested(text),
          JSON,
          List.of("unknown"),
          cell -> named.add(new Unknown(cell.text("unknown"))));
      return named.get(0);
    }
    try {
      return cells.value(text, relation.columns().get(column), reader.isLiteral(column), true);
    } catch (Misfit misfit) {
      throw reader.errorAt(
          column,
          Values.literal(text)
              + " does not fit column `"
              + relation.columns().get(column).name()
              + "`",
          null);
    }
  }

  /** Checks the row here, where its line is known. */
  private void add(String row, String reason, long line) {
    try {
      var unused =
          verdict == Decision.Verdict.ACCEPT
              ? ParsedRow.fact(row, program.relations())
              : ParsedRow.pattern(row, program.relations());
    } catch (ConsortException refused) {
      Place place = new Place(input.name(), line, 0, 0);
      throw new ConsortException(
          refused.problems().stream().map(problem -> problem.at(place)).toList(), refused);
    }
    decisions.add(new Decision(verdict, row).because(reason.strip()));
  }

  /** A record's cells by their headings, in lower case. */
  private record Named(Map<String, String> cells, long line) {
    String text(String heading) {
      return cells.getOrDefault(heading, "");
    }
  }

  private static void each(
      Input input, ReadOptions options, List<String> required, Consumer<Named> records) {
    try (RecordReader reader =
        Records.openAll(input, options, required.stream().map(WantedColumn::named).toList())) {
      for (var record = reader.next(); record != null; record = reader.next()) {
        Map<String, String> cells = new HashMap<>();
        for (int cell = 0; cell < record.length; cell++) {
          cells.put(
              reader.columns().get(cell).strip().toLowerCase(Locale.ROOT),
              Objects.requireNonNullElse(record[cell], ""));
        }
        records.accept(new Named(cells, reader.line()));
      }
    }
  }

  private Input nested(String json) {
    return new Input(
        input.name(), () -> new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8)));
  }
}
