package dev.consort.project.sources;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.formats.FormatException;
import dev.consort.formats.Header;
import dev.consort.formats.Input;
import dev.consort.formats.Printable;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.RecordReader;
import dev.consort.formats.Records;
import dev.consort.formats.WantedColumn;
import dev.consort.project.folder.InputErrors;
import dev.consort.project.sources.cells.CellOptions;
import dev.consort.project.sources.cells.Misfit;
import dev.consort.project.sources.cells.TypedCells;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines of {@code {"relation":"note","weight":-1,"row":{"gene":7,"remark":"x"}}}. A row must
 * have every column of its relation and no other. Every fault is a {@link ConsortException}.
 */
public final class ChangeReader implements AutoCloseable {
  /** So many copies of a row to add, or to remove if the weight is negative. */
  public record Line(Relation relation, long weight, List<@Nullable Object> row, Place place) {}

  private record Member(@Nullable String text, boolean literal) {
    boolean hasParts() {
      return literal && text != null && (text.startsWith("{") || text.startsWith("["));
    }
  }

  private record Layout(Relation relation, List<String> keys, List<Integer> positions) {}

  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
  private static final List<String> KEYS = List.of("relation", "weight", "row");
  private static final List<WantedColumn> WANTED = KEYS.stream().map(WantedColumn::named).toList();
  private static final ReadOptions LINES = ReadOptions.parse(Map.of("format", "jsonl"));
  private static final int RELATION = 0;
  private static final int WEIGHT = 1;
  private static final int ROW = 2;
  private static final String FORM =
      "write each line as {\"relation\":\"note\",\"weight\":1,\"row\":{\"gene\":7}}";

  private static final String SPELLINGS =
      "write changes in UTF-8, with dates as \"2026-01-31\", numbers as 1234.5, and null for no value";

  private final String file;
  private final Program program;
  private final @Nullable RecordReader records;
  private final TypedCells cells = new TypedCells(CellOptions.DEFAULT);
  private final Map<String, Layout> layouts = new HashMap<>();

  /** An empty input holds no changes, as the diff of a version that changed no row does. */
  public ChangeReader(Input input, Program program) {
    this.program = program;
    file = input.name();
    records = open(input);
  }

  /** The next line, or null at the end. */
  public @Nullable Line next() {
    try {
      @Nullable String[] record = records == null ? null : records.next();
      return records == null || record == null ? null : line(records, record);
    } catch (FormatException fault) {
      throw withoutOptions(InputErrors.of(fault));
    }
  }

  @Override
  public void close() {
    if (records != null) {
      records.close();
    }
  }

  private static @Nullable RecordReader open(Input input) {
    try {
      return Records.open(input, LINES, WANTED);
    } catch (FormatException fault) {
      if (fault.kind() == FormatException.Kind.EMPTY) {
        return null;
      }
      throw withoutOptions(InputErrors.of(fault));
    }
  }

  private Line line(RecordReader reader, @Nullable String[] record) {
    String name = required(reader, record, RELATION);
    String weightText = required(reader, record, WEIGHT);
    var weight =
        (Long)
            value(
                reader,
                WEIGHT,
                new Member(weightText, reader.isLiteral(WEIGHT)),
                new Column("weight", Type.INT));
    if (weight == null) {
      throw reader.errorAt(WEIGHT, "`weight` is empty", FORM);
    }
    List<String> keys = new ArrayList<>();
    List<Member> members = members(reader, required(reader, record, ROW), keys);
    Layout layout = layouts.get(name);
    if (layout == null || !layout.keys().equals(keys)) {
      layout = layout(reader, name, keys);
      layouts.put(name, layout);
    }
    List<Column> columns = layout.relation().columns();
    @Nullable Object[] row = new Object[columns.size()];
    for (int i = 0; i < row.length; i++) {
      row[i] = value(reader, ROW, members.get(layout.positions().get(i)), columns.get(i));
    }
    var place = new Place(file, reader.line(), 0, 0);
    return new Line(layout.relation(), weight, Arrays.asList(row), place);
  }

  private static String required(RecordReader reader, @Nullable String[] record, int cell) {
    String text = record[cell];
    if (text == null) {
      throw reader.errorAt(cell, "this line has no `" + KEYS.get(cell) + "`", FORM);
    }
    return text;
  }

  private @Nullable Object value(RecordReader reader, int cell, Member member, Column column) {
    String text = member.text();
    if (member.hasParts() && !column.type().isJson() && !column.type().isArray()) {
      throw reader.errorAt(
          ROW, "column " + Printable.excerpt(column.name()) + " must hold one plain value", null);
    }
    try {
      return text == null ? null : cells.value(text, column, member.literal(), true);
    } catch (Misfit misfit) {
      throw withoutOptions(
          RowReader.error(reader, cell, Objects.requireNonNull(text), column, misfit));
    }
  }

  private Layout layout(RecordReader reader, String name, List<String> keys) {
    Relation relation = program.relation(name).orElse(null);
    if (relation == null) {
      List<String> names = program.relations().stream().map(Relation::name).toList();
      throw reader.errorAt(
          RELATION, "unknown source " + Printable.excerpt(name), Spelling.didYouMean(name, names));
    }
    List<String> columns = relation.columns().stream().map(Column::name).toList();
    if (keys.equals(columns)) {
      // A server reads a request of one line in less time than it takes to match names loosely.
      return new Layout(relation, keys, IntStream.range(0, keys.size()).boxed().toList());
    }
    var header = new Header(keys, file, reader.line());
    List<Integer> positions =
        Arrays.stream(header.positions(columns.stream().map(WantedColumn::named).toList()))
            .boxed()
            .toList();
    for (int i = 0; i < keys.size(); i++) {
      if (!positions.contains(i)) {
        throw reader.errorAt(
            ROW,
            "`" + relation.name() + "` has no column " + Printable.excerpt(keys.get(i)),
            "its columns are " + String.join(", ", columns));
      }
    }
    return new Layout(relation, keys, positions);
  }

  private List<Member> members(RecordReader reader, String object, List<String> keys) {
    if (!reader.isLiteral(ROW) || !object.startsWith("{")) {
      throw reader.errorAt(ROW, "`row` must be an object", FORM);
    }
    List<Member> members = new ArrayList<>();
    try (JsonParser parser = JSON.createParser(object)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken token = parser.nextToken();
        keys.add(key);
        String text = token == JsonToken.VALUE_NULL ? null : parser.getText();
        if (token.isStructStart()) {
          int start = (int) parser.currentTokenLocation().getCharOffset();
          text =
              object.substring(
                  start, (int) parser.skipChildren().currentLocation().getCharOffset());
        }
        members.add(new Member(text, token != JsonToken.VALUE_STRING));
      }
    } catch (IOException failure) {
      throw FormatException.unreadable(file, reader.line(), failure);
    }
    return members;
  }

  /** The readers' own advice names options, which only sources and `insert` have. */
  private static ConsortException withoutOptions(ConsortException fault) {
    Problem problem = fault.problems().get(0);
    return problem.code() == Problem.Code.NEEDS_OPTION
        ? new ConsortException(
            List.of(problem.coded(Problem.Code.GENERAL).withHelp(SPELLINGS)), fault)
        : fault;
  }
}
