package dev.consort.formats;

import static dev.consort.formats.Samples.failure;
import static dev.consort.formats.Samples.input;
import static dev.consort.formats.Samples.read;
import static dev.consort.formats.Samples.select;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadersTest {
  @Test
  void aColumnNeverTakesAnotherColumnsHeading() {
    assertThatThrownBy(() -> select("t.csv", "region,Sales %\ns,7\n", "@Sales $"))
        .hasMessageContainingAll("no column named \"Sales $\"", "did you mean \"Sales %\"?");
    assertThatThrownBy(() -> select("t.csv", "id,x\n1,2\n", "@ID"))
        .hasMessageContaining("no column");
    assertThatThrownBy(() -> select("t.csv", "Sales %,x\n7,1\n", "sales", "@Sales %"))
        .hasMessageContaining("no column named \"sales\"");
    assertThatThrownBy(() -> select("t.csv", "ab,x\n7,1\n", "ab", "a_b"))
        .hasMessageContaining("no column named \"a_b\"");
    assertThat(select("t.csv", "Sales %,SALES\n7,1\n", "sales", "@Sales %")).isEqualTo("[[1, 7]]");
    assertThat(select("t.csv", "_id,ID,id\n1,2,3\n", "id")).isEqualTo("[[3]]");
    assertThat(select("t.csv", "AB,A_B\n1,2\n", "a_b", "ab")).isEqualTo("[[2, 1]]");
    assertThat(select("t.csv", "x,Cafe\u0301\u00a0 $ \n1,2\n", "@Café $")).isEqualTo("[[2]]");
  }

  @Test
  void aLabelIsATitle() {
    String text = "Name:,Spring survey\nDate:,2026-01-01\nname,score\nann,1\nbob,2\n";
    assertThat(select("t.csv", text, "name")).isEqualTo("[[ann], [bob]]");
    assertThat(read("t.csv", "a:,b:\n1,2\n")).isEqualTo("[[1, 2]]");
    assertThat(failure("t.csv", "a:,b\n1,2\n")).contains("looks like a label", "`header` to 1");
    assertThat(read(input("t.csv", "a:,b\n1,2\n"), Map.of("header", "1"))).isEqualTo("[[1, 2]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Name,Spring survey", "name,Spring survey", "Name,", "NAME"})
  void aTitleThatCouldBeTheHeaderIsAnErrorThatNamesBoth(String title) {
    String text = title + "\n\nname,score\nann,1\n";
    assertThatThrownBy(() -> select("t.csv", text, "name"))
        .hasMessageContainingAll(
            "header is ambiguous: line 1", "and line 3", "`header` to 1, or to 3");
    assertThat(select(input("t.csv", text), Map.of("header", "3"), "name")).isEqualTo("[[ann]]");
  }

  @Test
  void aWorkbooksTitleIsNoDataEither() {
    var book = new RawWorkbook("", "", "<row><c t='s'><v>0</v></c><c t='s'><v>1</v></c></row>", "");
    assertThat(failure(book.input())).contains("header is ambiguous", "t.xlsx:2");
    assertThat(read(book.input(), Map.of("header", "1"))).isEqualTo("[[a, b]]");
    assertThat(read(book.input(), Map.of("header", "2"))).isEqualTo("[]");
  }

  @Test
  void aRepeatedHeaderIsNoDataButAValueThatSpellsANameIs() {
    String twice = "a,b\n" + "x,y\n".repeat(50) + "a,b\nx,y\n";
    assertThat(failure("t.csv", twice)).contains("remove the repeated header", "t.csv:52");
    assertThat(read("t.csv", "a,b\nb,a\n")).isEqualTo("[[b, a]]");
    assertThat(select("t.csv", "word\nword\n", "word")).isEqualTo("[[word]]");
    assertThat(select("t.csv", "id,name\n1,name\n", "name")).isEqualTo("[[name]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a,b", "#a,b", "# a,b\n# and a remark", "# columns: x,a,b\n#\n\na,b", "#,\"\na,b"})
  void anyNumberOfRemarksMayStandAboveTheHeader(String top) {
    String text = "# instrument, \"log\"\n".repeat(500) + top + "\n#1,2\n3,4\n";
    assertThat(read("t.csv", text)).isEqualTo("[[#1, 2], [3, 4]]");
    assertThat(read(input("t.csv", text), Map.of("comment", "#"))).isEqualTo("[[3, 4]]");
  }
}
