package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.input;
import static dev.consort.formats.Samples.open;
import static dev.consort.formats.Samples.read;
import static dev.consort.formats.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.formats.output.ValueSpelling;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.Test;

class XlsxTest {
  @Test
  void findsTheTableBehindACoverSheetAndATitle() throws IOException {
    byte[] book =
        book(
            sheet -> {
              sheet.value(3, 1, new BigDecimal("1.1000000000000001"));
              sheet.value(5, 1, 501);
              sheet.style(5, 1).format("00000").set();
              sheet.value(5, 2, 46053);
              sheet.style(5, 2).format("[$-409]d\\ mmm\\ yy").set();
              sheet.value(6, 2, 1e10);
              sheet.style(6, 2).format("#,##0 \"days\";[Red]0").set();
            });
    assertThat(read(input("t.xlsx", book), Map.of()))
        .isEqualTo("[[1.1, null], [00501, 2026-01-31], [null, 10000000000]]");
    assertThat(read(input("t.xlsx", book), Map.of("sheet", "cover", "header", "false")))
        .isEqualTo("[[Read me, null]]");
    assertThatThrownBy(() -> read(input("t.xlsx", book), Map.of("sheet", "x")))
        .hasMessageContainingAll("no sheet named \"x\"", "\"Cover\", \"Data\"");
  }

  @Test
  void namesTheCauseAndPlaceOfAFault() throws IOException {
    assertThat(failure(input("t.xlsx", book(sheet -> sheet.formula(3, 2, "1+1")))))
        .contains("no saved value", "t.xlsx:4:3");
    assertThat(failure(input("t.xlsx", book(sheet -> sheet.value(2, 2, "bb")))))
        .contains("did you mean \"bb\"?", "t.xlsx:3");
    assertThat(failure("t.xlsx", "a,b\n1,2\n")).contains("not a readable xlsx", "`format`");
  }

  @Test
  void whatIsWrittenReadsBack() {
    List<Object> values =
        List.of(
            " é\r\n\033_x0041_ ",
            "a\t_x0041\001<",
            Long.MAX_VALUE,
            12L,
            0.1 + 0.2,
            new BigDecimal("12345678901234567.89"),
            true,
            LocalDate.of(2026, 1, 31),
            LocalDate.of(1758, 1, 1),
            LocalDateTime.of(2026, 1, 31, 12, 0, 1));
    assertThat(rows(open(input("t.xlsx", write(values)), Map.of(), "a")))
        .isEqualTo(values.stream().map(value -> List.of(ValueSpelling.text(value))).toList());
  }

  @Test
  void textNeverBecomesAFormula() throws IOException {
    try (var book = new ReadableWorkbook(new ByteArrayInputStream(write(List.of("=1+1", "@A1"))))) {
      assertThat(book.getFirstSheet().read())
          .extracting(row -> row.getCell(0).getType())
          .containsExactly(CellType.STRING, CellType.STRING, CellType.STRING);
    }
  }

  @Test
  void refusesWhatASheetCannotHold() {
    assertThatThrownBy(() -> write(List.of("x".repeat(40_000))))
        .hasMessageContaining("at most 32767 characters");
  }

  private static byte[] write(List<Object> values) {
    var out = new ByteArrayOutputStream();
    try (RowWriter writer = OutputFormat.XLSX.open(out, List.of("a"))) {
      values.forEach(value -> writer.write(List.of(value)));
    }
    return out.toByteArray();
  }

  /** A workbook whose second sheet has a title, then the header in B3 and C3. */
  private static byte[] book(Consumer<Worksheet> fill) throws IOException {
    var out = new ByteArrayOutputStream();
    try (var book = new Workbook(out, "test", null)) {
      book.newWorksheet("Cover").value(0, 0, "Read me");
      Worksheet sheet = book.newWorksheet("Data");
      sheet.value(0, 0, "Sales");
      sheet.value(2, 1, "A");
      sheet.value(2, 2, "B");
      fill.accept(sheet);
    }
    return out.toByteArray();
  }
}
