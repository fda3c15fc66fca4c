package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.input;
import static dev.consort.formats.Samples.open;
import static dev.consort.formats.Samples.read;
import static dev.consort.formats.Samples.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedReaderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\n1,é\n2,\n",
        "\ufeffa,b\r\n1,é\r\n2,",
        "a,b\r1,é\r2,\r",
        "\n,\n B ,other,A?\né,x,1\n,,\n  \n,y,2\n,,,,\n",
        "a;b\n1;é\n2;\n",
        "a,b\n1,é,\n2,,\n",
        "a,b,\n1,é\n2,\n",
        "a\tb\n1\té\t\n2\t\t\n",
        "a, b\n1, \"é\"\n2, \n",
        "sep=;\na;b\n1;é\n2;\n",
        "a\tb\n1\té\n2\t\n",
        "\"a\";\"b\"\n\"1\";\"é\"\n\"2\";\"\"\n",
        "Sales, by \"month\"\n\na,b\n1,é\n2,\n",
      })
  void readsEverySpellingOfOneTableAlike(String text) {
    assertThat(read("t.csv", text)).isEqualTo("[[1, é], [2, null]]");
  }

  @Test
  void readsQuotedCells() {
    assertThat(read("t.csv", "a,b\n\"x,\"\"y\"\"\n\nz\",5\" nail\n"))
        .isEqualTo("[[x,\"y\"\n\nz, 5\" nail]]");
    assertThat(read("t.csv", "a,b\r\n\"x\r\ny\",1\r\n")).isEqualTo("[[x\ny, 1]]");
  }

  @Test
  void keepsTheBareQuotesOfATabSeparatedExtract() {
    assertThat(read("t.tsv", "a\tb\n\"big\" cat\t\"open\n5\"\t\"x\"\n\"p\tq\"\nz\t\"last\n\n"))
        .isEqualTo("[[\"big\" cat, \"open], [5\", \"x\"], [\"p, q\"], [z, \"last]]");
  }

  @Test
  void readsASpreadsheetsQuotedTabSeparatedFile() {
    assertThat(read("t.tsv", "a\tb\n\"5\"\" nail\"\t\"x\ny\"\n\"p\tq\"\t\"r, s\"\n"))
        .isEqualTo("[[5\" nail, x\ny], [p\tq, r, s]]");
    assertThat(read("t.tsv", "\"a\"\t\"b\"\n1\t\"x\"\n")).isEqualTo("[[1, x]]");
  }

  @Test
  void refusesTabbedLinesThatCouldBeOneRecordOrTwo() {
    String text = "a\tb\n1\t\"x\ny\tz\"\n";
    assertThat(failure("t.tsv", text)).contains("ambiguous", "t.tsv:2:3", "`quote`");
    assertThat(read(input("t.tsv", text), Map.of("quote", "\""))).isEqualTo("[[1, x\ny\tz]]");
    assertThat(read(input("t.tsv", text), Map.of("quote", ""))).isEqualTo("[[1, \"x], [y, z\"]]");
    assertThat(read("t.tsv", text.replace("a\t", "\"a\"\t"))).isEqualTo("[[1, x\ny\tz]]");
  }

  @Test
  void aStrayQuoteDoesNotMakeALongExtractOneRecord() {
    String line = "2\t" + "x".repeat(1 << 20) + "\n";
    var reader = open(input("t.tsv", "a\tb\n1\t\"x\n" + line.repeat(17)), Map.of(), "a");
    assertThat(rows(reader)).hasSize(18);
  }

  @Test
  void followsOptions() {
    var options = Map.of("header", "false", "separator", ":", "quote", "'", "null", "NA");
    assertThat(read(input("t.txt", "'x:y':NA:3\nNA:NA:4\n"), options))
        .isEqualTo("[[x:y, null], [null, null]]");
    assertThat(read(input("t.csv", "a,b\n\"x,y\"\n"), Map.of("quote", "")))
        .isEqualTo("[[\"x, y\"]]");
    assertThatThrownBy(() -> ReadOptions.parse(Map.of("separator", "::")))
        .hasMessage("option `separator` must be one character, not \"::\"");
  }

  @Test
  void eitherEveryRecordEndsInASeparatorOrNone() {
    assertThat(failure("t.csv", "a,b\n1,2\nSmith, J,\n")).contains("has 3 cells", "t.csv:3");
    assertThat(failure("t.csv", "a,b\nSmith, J,\n1,2\n")).contains("the first has 3", "t.csv:3");
    assertThat(failure("t.csv", "a,b\n1,2,\n1,2,3\n")).contains("the header has 2", "t.csv:3:5");
  }

  @Test
  void commentsAndMarkersOfNullNeedTheirOptions() {
    String text = "a,b\n# first \"batch\nNA,-\n#2,ash\n3,\"x\n#y\"\n";
    assertThat(failure("t.csv", text)).contains("t.csv:2", "set the option `comment` to \"#\"");
    assertThat(read(input("t.csv", text), Map.of("comment", "#", "nulls", "NA|-")))
        .isEqualTo("[[null, null], [3, x\n#y]]");
    assertThat(read(input("t.csv", "% x\n1,2\n"), Map.of("comment", "%", "header", "false")))
        .isEqualTo("[[1, 2]]");
  }

  @Test
  void undoesTheBackslashEscapesOfDatabases() {
    var options = Map.of("backslash_escapes", "true", "header", "false");
    String copy = "1\ta\\tb\n\"2\"\tC:\\\\tmp\\\\\n\\\\N\t\\N\n4\t\n5\tx\\\ty\\\nz\n";
    assertThat(read(input("t.tsv", copy), options))
        .isEqualTo("[[1, a\tb], [\"2\", C:\\tmp\\], [\\N, null], [4, ], [5, x\ty\nz]]");
    assertThat(read(input("t.csv", "\"x\\\",\"\"\\\\\",a\\,b\n"), options))
        .isEqualTo("[[x\",\"\\, a,b]]");
    assertThatThrownBy(() -> read(input("t.tsv", "1\t2\n3\tx\\"), options))
        .hasMessageContainingAll("ends in a backslash", "t.tsv:2:4");
  }

  @Test
  void decodesByMarkOrOptionAndNeverByGuess() {
    String text = "a,b\n1,x\n2,é\n";
    String rows = "[[1, x], [2, é]]";
    assertThat(read(input("t.csv", text.getBytes(UTF_16)), Map.of())).isEqualTo(rows);
    assertThat(read(input("t.csv", ("\ufeff" + text).getBytes(UTF_16LE)), Map.of()))
        .isEqualTo(rows);
    assertThat(read(input("t.csv", text.getBytes(ISO_8859_1)), Map.of("encoding", "latin1")))
        .isEqualTo(rows);
    assertThat(failure(input("t.csv", text.getBytes(ISO_8859_1))))
        .contains("not valid UTF-8", "t.csv:3:3", "`encoding`");
    assertThat(failure(input("t.csv", text.getBytes(UTF_16LE))))
        .contains("zero byte", "`encoding`");
  }

  @Test
  void namesTheCauseAndPlaceOfAFault() {
    assertThat(failure("t.csv", "a,b\n\"1\n\",2\n1,2,3\n")).contains("has 3 cells", "t.csv:4:5");
    assertThat(failure("t.csv", "a,b\r\n1,2\r\n1")).contains("has 1 cell,", "t.csv:3:2");
    assertThat(failure("t.csv", "a,b\n1,\"x\n2,y\n")).contains("never closed", "t.csv:2:3");
    assertThat(failure("t.csv", "a,b\n1,\"x\"y\n")).contains("after its closing", "t.csv:2:3");
    assertThat(failure("t.csv", " \n")).contains("the file is empty");
    assertThat(failure("t.csv", "a,bb\n1,2\n")).contains("named \"b\"", "did you mean \"bb\"?");
    assertThat(failure("t.csv", "a,B,b?\n")).contains("ambiguous", "t.csv:1", "at \"B\"");
  }

  @Test
  void aValueIsNotTakenForAMissingHeading() {
    assertThatThrownBy(() -> open(input("t.csv", "id,label\n1,name\n2,x\n"), Map.of(), "name"))
        .hasMessageContainingAll("no column named \"name\"", "t.csv:1");
    assertThat(rows(open(input("t.csv", "Names,\nid,name\n2, x\n"), Map.of(), "name")))
        .containsExactly(List.of(" x"));
  }

  @Test
  void anExactHeadingSettlesAnAmbiguity() {
    var wanted = List.of(new WantedColumn("x", "B"));
    assertThat(rows(Records.open(input("t.csv", "b,B\n1,2\n"), ReadOptions.DEFAULT, wanted)))
        .containsExactly(List.of("2"));
  }

  @Test
  void placesACallersErrorAtItsCell() {
    try (var reader = open(input("t.csv", "b,a\n\"x\ny\",7\n"), Map.of(), "a", "b")) {
      reader.next();
      assertThat(reader.errorAt(0, "bad", null).place()).isEqualTo("t.csv:3:4");
    }
  }

  @Test
  void readsLongRecordsUpToTheLimit() {
    String cell = "x\n".repeat(200_000);
    assertThat(read("t.csv", "a,b\n1,\"" + cell + "\"\n")).isEqualTo("[[1, " + cell + "]]");
    assertThat(failure("t.csv", "a,b\n1," + "x".repeat(Records.MAX_RECORD_LENGTH)))
        .contains("longer than the limit", "t.csv:2:1");
    assertThat(failure("t.csv", "a,b\n" + ",".repeat(Records.MAX_COLUMNS)))
        .contains("more than 65536 cells");
  }

  @Test
  void oneColumnWithDecimalCommasIsToldItsOption() {
    String text = "a\n1,5\n";
    assertThatThrownBy(() -> Samples.rows(Samples.open(input("t.csv", text), Map.of(), "a")))
        .hasMessageContaining("set the option `separator` to \"\\t\"");
    assertThat(Samples.rows(Samples.open(input("t.csv", text), Map.of("separator", "\\t"), "a")))
        .hasToString("[[1,5]]");
  }
}
