package dev.consort.formats;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.consort.formats.FormatException.Kind;
import dev.consort.formats.xlsx.Row;
import dev.consort.formats.xlsx.SheetRows;
import dev.consort.formats.xlsx.Workbook;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Guesses the separator and header of delimited text or a sheet, from its first lines. */
final class TableGuess {
  private static final int LINES_SAMPLED = 100;
  private static final Pattern VALUE = Pattern.compile("\\s*[-+]?\\.?\\d[-+\\d.,:/ TZeE]*");
  private static final Pattern PERIOD = Pattern.compile("\\s*(19|20)\\d\\d(-\\d\\d)?\\s*");

  private record Line(long number, List<String> cells) {
    int named() {
      return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
    }

    /** How many cells it has, without the blank ones at its end. */
    int extent() {
      int extent = cells.size();
      while (extent > 0 && cells.get(extent - 1).isBlank()) {
        extent--;
      }
      return extent;
    }

    /** Years may head columns, as in {@code country,2020,2021}, and other numbers do not. */
    boolean holdsValues() {
      List<String> values = cells.stream().filter(VALUE.asMatchPredicate()).toList();
      return !values.isEmpty()
          && (values.size() < 2 || !values.stream().allMatch(PERIOD.asMatchPredicate()));
    }

    List<String> keys() {
      return cells.stream().map(Header::key).toList();
    }
  }

  /** A file's first lines under one separator, and the last remark above them. */
  private record Sample(char separator, List<Line> lines, @Nullable Line remark) {
    int width() {
      return commonest(lines.stream().map(line -> line.cells().size()));
    }

    /** How many lines agree that this separator divides them. */
    long agreement() {
      int width = width();
      return width < 2 ? 0 : lines.stream().filter(line -> line.cells().size() == width).count();
    }
  }

  private TableGuess() {}

  static FileLayout ofText(Input input, Format format, ReadOptions options) {
    Sample best = null;
    for (char separator : HeaderSearch.separators(format == Format.TSV ? '\t' : ',', options)) {
      Sample sample = sample(input, separator, options);
      if (best == null || sample.agreement() > best.agreement()) {
        best = sample;
      }
    }
    if (best == null || (best.lines().isEmpty() && best.remark() == null)) {
      throw Records.empty(input.name());
    }
    if (options.separator() == null && best.agreement() == 0 && !best.lines().isEmpty()) {
      best = sample(input, '\t', options);
    }
    Map<String, String> settlers = new LinkedHashMap<>();
    settlers.put("separator", Character.toString(best.separator()));
    return layout(input.name(), format, "", best, options, settlers);
  }

  /** One layout for each visible sheet that holds anything. */
  static List<FileLayout> ofWorkbook(Input input, ReadOptions options) {
    List<FileLayout> layouts = new ArrayList<>();
    try {
      var workbook = new Workbook(XlsxReader.bytes(input));
      Map<String, Sample> samples = new LinkedHashMap<>();
      for (Workbook.Sheet sheet : XlsxReader.candidates(input.name(), workbook, options)) {
        List<Line> lines = sample(workbook.rows(sheet), options);
        if (!lines.isEmpty()) {
          samples.put(sheet.name(), new Sample(' ', lines, null));
        }
      }
      samples.forEach(
          (name, sample) -> {
            String sheet = samples.size() > 1 ? name : "";
            layouts.add(layout(input.name(), Format.XLSX, sheet, sample, options, Map.of()));
          });
    } catch (IOException | IllegalArgumentException damage) {
      throw XlsxReader.unreadable(input.name(), damage);
    }
    if (layouts.isEmpty()) {
      throw Records.empty(input.name());
    }
    return layouts;
  }

  private static FileLayout layout(
      String file,
      Format format,
      String sheet,
      Sample sample,
      ReadOptions given,
      Map<String, String> found) {
    Map<String, String> options = new LinkedHashMap<>();
    if (!sheet.isEmpty()) {
      options.put("sheet", sheet);
    }
    Line header = given.header() ? header(file, sample, given) : null;
    if (header == null) {
      options.put("header", "false");
      int width = sample.lines().stream().mapToInt(line -> line.cells().size()).max().orElse(0);
      List<String> names =
          IntStream.range(0, width).mapToObj(WantedColumns::positionalName).toList();
      return new FileLayout(format, sheet, options, found, names, List.of());
    }
    Map<String, String> settlers = new LinkedHashMap<>(found);
    settlers.put("header", Long.toString(header.number()));
    boolean hasTitle = sample.lines().stream().anyMatch(line -> line.number() < header.number());
    return new FileLayout(
        format,
        sheet,
        options,
        settlers,
        header.cells().subList(0, header.extent()),
        hasTitle
            ? List.of("what stands above line " + header.number() + " is taken for a title")
            : List.of());
  }

  /** Null if the table starts with a record. */
  private static @Nullable Line header(String file, Sample sample, ReadOptions options) {
    List<Line> lines = sample.lines();
    if (lines.isEmpty() || options.headerLine() > 0) {
      return lines.isEmpty() ? sample.remark() : lines.get(0);
    }
    int extent = commonest(lines.stream().map(Line::extent));
    int named = commonest(lines.stream().map(Line::named));
    int first = 0;
    while (first < lines.size() - 1 && isTitle(lines.get(first), extent, named)) {
      first++;
    }
    Line top = lines.get(first);
    Line remark = sample.remark();
    if (first == 0
        && remark != null
        && remark.named() > 1
        && remark.named() == top.cells().size()
        && !remark.holdsValues()
        && !remark.keys().get(remark.named() - 1).equals(top.keys().get(remark.named() - 1))) {
      return remark;
    }
    if (!top.holdsValues()) {
      return top;
    }
    // Details of an export may be as wide as the table, but an empty line then parts them from it.
    for (int i = first + 1; i < Math.min(lines.size(), WantedColumns.MAX_TITLE_RECORDS); i++) {
      Line line = lines.get(i);
      if (line.number() > lines.get(i - 1).number() + 1
          && !line.holdsValues()
          && !isTitle(line, extent, named)) {
        return line;
      }
    }
    if (first > 0) {
      throw new FormatException(
              "no line looks like a header", file, "name its line with the option `header`")
          .as(Kind.NEEDS_OPTION);
    }
    return null;
  }

  private static boolean isTitle(Line line, int extent, int named) {
    // pandas and R leave the column of row names unnamed.
    boolean namesAllButFirst = line.cells().get(0).isBlank() && line.named() == line.extent() - 1;
    return line.extent() < extent
        || (line.named() * 2 <= named && !namesAllButFirst)
        || new Header(line.cells(), "", 0).isLabel();
  }

  private static Sample sample(Input input, char separator, ReadOptions options) {
    List<Line> sampled = new ArrayList<>();
    Line remark = null;
    try (var lines = new Lines(DecodedText.open(input, options.encoding()))) {
      while (sampled.size() < LINES_SAMPLED && lines.next()) {
        var record = new DelimitedRecord(lines, separator, options);
        if (lines.line() < options.headerLine() || HeaderSearch.trySplit(lines, record) != null) {
          lines.shrink(0);
          continue;
        }
        var line = new Line(lines.line(), record.texts());
        boolean isComment = options.comment() != null && lines.startsWith(options.comment());
        boolean isAbove = sampled.isEmpty() && options.header() && options.headerLine() == 0;
        if (isAbove && (isComment || lines.startsWith("#"))) {
          // Below a header such as "#,name", a line that starts with # is data.
          boolean isData =
              remark != null
                  && remark.named() > 1
                  && line.holdsValues()
                  && remark.cells().size() == line.cells().size();
          remark = isData ? remark : line;
        } else if (!record.isBlank() && !isComment) {
          sampled.add(line);
        }
      }
    }
    return new Sample(separator, sampled, remark);
  }

  private static List<Line> sample(SheetRows rows, ReadOptions options) throws IOException {
    List<Line> lines = new ArrayList<>();
    for (Row row = rows.next(); row != null && lines.size() < LINES_SAMPLED; row = rows.next()) {
      if (!row.isBlank() && row.number() >= options.headerLine()) {
        lines.add(new Line(row.number(), row.texts()));
      }
    }
    return lines;
  }

  /** Of several that are as common, the largest. */
  private static int commonest(Stream<Integer> numbers) {
    return numbers.collect(groupingBy(number -> number, counting())).entrySet().stream()
        .max(
            Comparator.<Map.Entry<Integer, Long>>comparingLong(Map.Entry::getValue)
                .thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(0);
  }
}
