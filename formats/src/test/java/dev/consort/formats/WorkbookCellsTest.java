package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.input;
import static dev.consort.formats.Samples.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookCellsTest {
  private static final String UNCALCULATED = "<calcPr fullCalcOnLoad='1'/>";
  private static final String MERGED_ROWS =
      """
      <row r='2'><c t='str'><v>cat</v></c><c><v>1</v></c></row>
      <row r='3'><c r='B3'><v>2</v></c></row><row r='4'/>
      <row r='5'><c r='B5' s='1'><f>B3+1</f><v>3</v></c></row>""";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          14                  | 46053                  | 2026-01-31
          14                  | 59                     | 1900-02-28
          14                  | 61                     | 1900-03-01
          22                  | 46053.999999999        | 2026-02-01
          20                  | 0.5                    | 12:00:00
          20                  | 1                      | 24:00:00
          46                  | 1.5                    | 36:00:00
          71                  | 46053                  | 2026-01-31
          76                  | 0.5                    | 12:00:00
          77                  | 46053.5                | 2026-01-31T12:00:00
          79                  | 1.5                    | 36:00:00
          81                  | 46053                  | 2026-01-31
          70                  | 46053                  | 46053
          [mm]:ss             | 0.0625                 | 01:30:00
          yyyy-mm-dd h:mm:ss.000 | 46053.500002893519  | 2026-01-31T12:00:00.25
          mmm                 | 46053                  | 2026-01-31
          0.00 USD            | 46053                  | 46053
          General             | 1.0000000000000001E-5  | 0.00001
          0%                  | 0.15                   | 0.15
          General             | 9007199254740993       | 9007199254740993
          General             | 1.23456789012345E+17   | 1.23456789012345E+17
          """)
  void aNumberIsReadByWhatItsFormatMeans(String format, String stored, String text) {
    var book = new RawWorkbook("", format, "<row><c s='1'><v>" + stored + "</v></c></row>", "");
    assertThat(read(book.input(), Map.of())).isEqualTo("[[" + text + ", null]]");
  }

  @Test
  void datesMayCountFrom1904() {
    var book =
        new RawWorkbook("<workbookPr date1904='1'/>", "14", "<row><c s='1'><v>1</v></c></row>", "");
    assertThat(read(book.input(), Map.of())).isEqualTo("[[1904-01-02, null]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <c t='d'><v>2026-01-31T00:00:00</v></c>                                     | 2026-01-31
          <c t='inlineStr'><is> <r><t>x</t></r> <rPh><t>?</t></rPh><t>y</t> </is></c> | xy
          <c t='str'><f>""</f><v></v></c>                                             | null
          <c><f>1-1</f><v>0</v></c>                                                   | 0
          <c><f>0.1+0.2</f><v>0.30000000000000004</v></c>                             | 0.3
          <c t='b'><v>0</v></c>                                                       | false
          """)
  void readsEachKindOfCell(String cell, String text) {
    assertThat(read(withCell("", cell), Map.of())).isEqualTo("[[" + text + ", 7]]");
  }

  @Test
  void aFormulaThatWasNeverCalculatedIsNeitherNullNorZero() {
    for (String result : List.of("", "<v/>", "<v>0</v>")) {
      assertThat(failure(withCell(UNCALCULATED, "<c><f>1+1</f>" + result + "</c>")))
          .contains("no saved value", "t.xlsx:2:1");
    }
    assertThat(read(withCell(UNCALCULATED, "<c><f>1+1</f><v>2</v></c>"), Map.of()))
        .isEqualTo("[[2, 7]]");
  }

  @Test
  void anErrorIsNotText() {
    String cell = "<c t='e'><f>NA()</f><v>#N/A</v></c>";
    assertThat(failure(withCell("", cell))).contains("error \"#N/A\"", "t.xlsx:2:1", "`null`");
    assertThat(read(withCell("", cell), Map.of("null", "#N/A"))).isEqualTo("[[null, 7]]");
  }

  @Test
  void aCellMergedOverRowsNeedsAnOption() {
    var book = new RawWorkbook("", "0", MERGED_ROWS, "<mergeCell ref='A2:A4'/>");
    assertThat(failure(book.input())).contains("merged with the one above", ":3:1", "`merged`");
    assertThat(read(book.input(), Map.of("merged", "repeat")))
        .isEqualTo("[[cat, 1], [cat, 2], [null, 3]]");
    assertThat(read(book.input(), Map.of("merged", "once")))
        .isEqualTo("[[cat, 1], [null, 2], [null, 3]]");
  }

  @Test
  void aMergedHeadingIsNoValue() {
    var book =
        new RawWorkbook("", "0", "<row><c r='B2'><v>1</v></c></row>", "<mergeCell ref='A1:A2'/>");
    assertThat(read(book.input(), Map.of("merged", "repeat"))).isEqualTo("[[null, 1]]");
  }

  @Test
  void damageThatStillParsesIsFound() {
    byte[] whole = new RawWorkbook("", "0", "<row><c><v>1111</v></c></row>", "").bytes();
    byte[] spoilt = new String(whole, ISO_8859_1).replace("1111", "1121").getBytes(ISO_8859_1);
    assertThat(failure(input("t.xlsx", spoilt))).contains("not a readable xlsx", "Checksum");
  }

  @Test
  void theTableOfTextsIsNeededOnlyByCellsThatUseIt() {
    var book = new RawWorkbook("", "0", "<row><c><v>1</v></c></row>", "");
    book.parts.remove("xl/texts.xml");
    assertThat(failure(book.input())).contains("a text that is missing");
    book.parts.compute("xl/sheet.xml", (name, xml) -> xml.replace(" t='s'", ""));
    assertThat(read(book.input(), Map.of("header", "false"))).isEqualTo("[[0, 1], [1, null]]");
  }

  @Test
  void hugeIndexesCostNoMemory() {
    for (String cell : List.of("<c t='s'><v>2000000000</v></c>", "<c r='ZZZZZZ2'><v>1</v></c>")) {
      assertThat(failure(withCell("", cell))).contains("not a readable xlsx");
    }
  }

  @Test
  void otherBinaryFilesAreToldWhatToDo() {
    assertThat(failure("t.xls", "\0")).contains("as xlsx or CSV");
    assertThat(failure("t.zip", "PK\0")).contains("unpack");
    assertThat(failure("standard input", "PK\0")).contains("`encoding`", "`format`");
  }

  /** {@code -Dseeds=N} tries N thousand. */
  @Test
  void aMangledWorkbookGivesOnlyCleanErrors() {
    List<String> scraps =
        List.of(
            "", "-", "9999999999", "E999999999", ".", "'", "<", "/", ":", "%", "_x", "A", "[h]");
    for (int seed = 0; seed < 1000 * Integer.getInteger("seeds", 1); seed++) {
      var random = new Random(seed);
      var book = new RawWorkbook(UNCALCULATED, "h:mm", MERGED_ROWS, "<mergeCell ref='A2:A4'/>");
      List<String> names = List.copyOf(book.parts.keySet());
      String name = names.get(Math.min(random.nextInt(2 * names.size()), names.size() - 1));
      var text = new StringBuilder(book.parts.get(name));
      int at = random.nextInt(text.length());
      text.replace(at, at + random.nextInt(3), scraps.get(random.nextInt(scraps.size())));
      book.parts.put(name, text.toString());
      byte[] bytes = book.bytes();
      for (int flips = seed % 3 == 0 ? 3 : 0; flips > 0; flips--) {
        bytes[bytes.length - 1 - random.nextInt(600)] = (byte) random.nextInt();
      }
      assertThatCode(() -> readOrRefuse(bytes)).as("seed " + seed).doesNotThrowAnyException();
    }
  }

  private static void readOrRefuse(byte[] bytes) {
    try {
      read(input("t.xlsx", bytes), Map.of("merged", "repeat"));
    } catch (FormatException refused) {
      assertThat(refused.problem()).doesNotContain("Exception", ": null");
    }
  }

  private static Input withCell(String settings, String cell) {
    return new RawWorkbook(settings, "0", "<row>" + cell + "<c><v>7</v></c></row>", "").input();
  }
}
