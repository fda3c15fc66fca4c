package dev.consort.project.sources;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import dev.consort.formats.Input;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files under {@code resources/parquet} were written by pyarrow. */
class ParquetReaderTest {
  @TempDir Path folder;

  @Test
  void tellsColumnsApartByCase() throws Exception {
    assertThat(rows(sample("names-differ-by-case"), text("id"), text("ID")))
        .containsExactly("[lower, upper]");
  }

  @Test
  void readsWideDecimalsExactly() throws Exception {
    Input file = sample("wide-decimals");
    assertThat(rows(file, new Column("amount", Type.decimal(38, 2)), new Column("big", Type.INT)))
        .containsExactly("[123456789012345678.91, 9007199254740993]");
    assertThatThrownBy(() -> rows(file, new Column("amount", Type.decimal(38, 1))))
        .hasMessageContaining("column `amount`");
    assertThat(rows(sample("spark-and-arrow"), text("wide"), text("bytes")))
        .containsExactly("[-0.50, é\\]");
  }

  @Test
  void refusesWhatItCannotHoldOrReadExactly() throws Exception {
    Input file = sample("spark-and-arrow");
    assertThat(rows(file, text("nanos"), new Column("far", Type.TIMESTAMP)))
        .containsExactly("[2023-11-14 22:13:20.123456789, 9999-12-31T01:02:03.456789]");
    assertThatThrownBy(() -> rows(file, new Column("nanos", Type.TIMESTAMP)))
        .hasMessageContaining("column `nanos`");
    assertThatThrownBy(() -> rows(file, text("wides"))).hasMessageContaining("more than 38 digits");
    assertThatThrownBy(() -> rows(file, text("twins"))).hasMessageContaining("only in case");
    assertThatThrownBy(() -> rows(sample("byte-stream-split"), text("x")))
        .hasMessageContainingAll("column \"x\"", "BYTE_STREAM_SPLIT encoding is only");
  }

  @Test
  void aFloatKeepsItsOwnDigits() throws SQLException {
    Path file = write("SELECT 0.1::FLOAT f, 0.1::FLOAT m, 17179871232::FLOAT i, 2::DOUBLE ^ 62 j");
    assertThat(
            rows(
                Input.file(file),
                new Column("f", Type.FLOAT),
                new Column("m", Type.decimal(3, 2)),
                new Column("i", Type.INT),
                new Column("j", Type.INT)))
        .containsExactly("[" + (double) 0.1f + ", 0.10, 17179871232, " + (1L << 62) + "]");
  }

  @Test
  void takesColumnsFromFoldersNames() throws SQLException {
    String name = "t/region=a%2Fb+c 5%/year=2026/gone=__HIVE_DEFAULT_PARTITION__/n=9/x=1.parquet";
    Input file = Input.file(write("SELECT 1 n"), name);
    assertThat(rows(file, text("region"), new Column("year", Type.INT), text("gone"), text("n")))
        .containsExactly("[a/b+c 5%, 2026, null, 1]");
    assertThatThrownBy(() -> rows(file, text("x"))).hasMessageContaining("no column named \"x\"");
  }

  private Path write(String query) throws SQLException {
    Path path = folder.resolve("t.parquet");
    try (var database = DriverManager.getConnection("jdbc:duckdb:");
        var statement = database.createStatement()) {
      statement.execute("COPY (" + query + ") TO '" + path + "'");
    }
    return path;
  }

  private static Column text(String name) {
    return new Column(name, Type.TEXT);
  }

  private static Input sample(String name) throws Exception {
    var url = ParquetReaderTest.class.getResource("/parquet/" + name + ".parquet");
    return Input.file(Path.of(url.toURI()), name + ".parquet");
  }

  private static List<String> rows(Input file, Column... columns) {
    var source =
        new Relation("s", Relation.Kind.SOURCE, List.of(columns), List.of(), Place.NOWHERE);
    List<String> rows = new ArrayList<>();
    try (var reader = RowReader.open(file, source, List.of())) {
      for (var row = reader.next(); row != null; row = reader.next()) {
        rows.add(Arrays.toString(row));
      }
    }
    return rows;
  }
}
