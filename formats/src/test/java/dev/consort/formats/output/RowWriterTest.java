package dev.consort.formats.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.formats.Input;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.Records;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowWriterTest {
  @Test
  void writesJsonWithNumbersAsNumbers() {
    var rows =
        List.of(
            Arrays.<Object>asList(1L, 12345678.5),
            Arrays.<Object>asList(new BigDecimal("1E+3"), Double.NaN),
            Arrays.<Object>asList(LocalDate.of(2026, 1, 31), LocalDateTime.of(2026, 1, 31, 12, 0)),
            Arrays.<Object>asList(true, null),
            Arrays.<Object>asList(new UnknownCell("m(1)"), "\"\u009b"));
    assertThat(write(OutputFormat.JSON, rows))
        .isEqualTo(
            """
            {"a":1,"b":12345678.5}
            {"a":1000,"b":"NaN"}
            {"a":"2026-01-31","b":"2026-01-31T12:00:00"}
            {"a":true,"b":null}
            {"a":{"unknown":"m(1)"},"b":"\\"\\u009b"}
            """);
  }

  @Test
  void alignsATableAndSpellsOutControlCharacters() {
    var rows = List.of(Arrays.<Object>asList(12345L, "\033[2J\n"), Arrays.asList(null, "null"));
    assertThat(write(OutputFormat.TABLE, rows))
        .isEqualTo(
            """
                a  b
            -----  -----------
            12345  \\u001b[2J\\n
             null  "null"
            """);
  }

  @Test
  void streamsALongTable() {
    var out = new StringWriter();
    RowWriter writer = OutputFormat.TABLE.open(out, List.of("a"));
    for (long i = 0; i < 50_000; i++) {
      writer.write(List.of(i));
    }
    assertThat(out.toString()).contains("\n40000\n");
  }

  @ParameterizedTest
  @EnumSource(names = {"CSV", "TSV", "JSON"})
  void readsBackAsTheSameRows(OutputFormat format) {
    var random = new Random(1);
    var pieces = List.of("x", "\"", ",", "\t", "\n", "\r", " ", "\\", "é", "😀", "\033");
    List<List<String>> rows = new ArrayList<>();
    while (rows.size() < 20_000) {
      var cells = new String[] {"", ""};
      for (int i = 0; i < 8; i++) {
        cells[i < 2 ? i : random.nextInt(2)] += pieces.get(random.nextInt(pieces.size()));
      }
      rows.add(List.of(cells));
    }
    rows.add(Arrays.asList(null, "x\ny\tz"));
    rows.add(Arrays.asList(" ", null));
    var bytes = new ByteArrayInputStream(write(format, rows).getBytes(UTF_8));
    try (var reader =
        Records.openAll(Input.stream(bytes, "t." + format), ReadOptions.DEFAULT, List.of())) {
      for (List<String> row : rows) {
        assertThat(reader.next()).containsExactlyElementsOf(row);
      }
      assertThat(reader.next()).isNull();
    }
  }

  private static String write(OutputFormat format, List<? extends List<?>> rows) {
    var out = new ByteArrayOutputStream();
    try (RowWriter writer = format.open(out, List.of("a", "b"))) {
      rows.forEach(writer::write);
    }
    return out.toString(UTF_8);
  }
}
