package dev.consort.project.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.Input;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSourcesTest {
  private static final Relation SALE =
      new Relation(
          "sale",
          Relation.Kind.SOURCE,
          List.of(new Column("id", Type.INT), new Column("code", Type.TEXT)),
          List.of(),
          Place.NOWHERE);

  @TempDir Path project;

  @Test
  void expandsGlobsInOrderWithoutHiddenFiles() {
    for (String name :
        List.of("d/b.csv", "d/a.csv", "d/.a.csv", "d/x/c.csv", "d/a.txt", "[1].csv")) {
      write(name, "");
    }
    assertThat(names("d/*.csv")).containsExactly("d/a.csv", "d/b.csv");
    assertThat(names("d/**/*.csv")).containsExactly("d/a.csv", "d/b.csv", "d/x/c.csv");
    assertThat(names("*/*/?.csv")).containsExactly("d/x/c.csv");
    assertThat(names("[1].csv")).containsExactly("[1].csv");
  }

  @Test
  void aLinkedFolderThatHasGoneIsAnErrorWhereTheGlobWouldEnterIt() throws IOException {
    write("d/here/a.csv", "");
    Files.createSymbolicLink(project.resolve("d/gone"), project.resolve("unmounted"));
    for (String glob : List.of("d/*/*.csv", "d/**/*.csv", "*/{here,gone}/a.csv", "d/**.csv")) {
      assertThatThrownBy(() -> names(glob)).hasMessageContaining("\"d/gone\" leads nowhere");
    }
    assertThat(names("d/h*/*.csv")).containsExactly("d/here/a.csv");
  }

  @Test
  void aMissingFileIsAnErrorAtTheDeclaration() {
    write("sales.csv", "");
    assertThatThrownBy(() -> names("sale.csv"))
        .hasMessageContainingAll("a.dl:3:5: there is no file \"sale.csv\"", "`sales.csv`");
    assertThatThrownBy(() -> names("no/*.csv")).hasMessageContaining("a.dl:3:5: no file matches");
    assertThatThrownBy(() -> names("[.csv")).hasMessageContaining("a.dl:3:5: invalid glob");
  }

  @Test
  void checksEveryOption() {
    assertThat(FileSources.check(SALE, feed("a.csv", "seperator", ";", "decimal", "x", "null", "")))
        .map(Problem::toString)
        .satisfiesExactly(
            first -> assertThat(first).contains("unknown option `seperator`", "`separator`"),
            second -> assertThat(second).contains("option `decimal` must be"));
  }

  @Test
  void readsTypedRowsAndPlacesAMisfit() {
    write("a.csv", "\uFEFFCode;ID\r\n007; 1\r\n;2\r\n");
    assertThat(rows("a.csv")).containsExactly("[1, 007]", "[2, null]");
    write("a.csv", "code,id\n" + "x,1\n".repeat(29_998) + "x,1.5\n");
    assertThatThrownBy(() -> rows("a.csv"))
        .hasMessageStartingWith("a.csv:30000:3: \"1.5\" in column `id` is not a whole number");
  }

  @Test
  void aLongFileComesInOrderAndStopsAtItsConsumersFailure() {
    List<String> lines = IntStream.range(0, 30_000).mapToObj(id -> id + ",x").toList();
    write("a.csv", "id,code\n" + String.join("\n", lines));
    assertThat(rows("a.csv"))
        .isEqualTo(IntStream.range(0, 30_000).mapToObj(id -> "[" + id + ", x]").toList());

    SourceFile file = FileSources.list(project, feed("a.csv")).get(0);
    List<String> ahead = new ArrayList<>();
    FileSources.readAhead(file, SALE, feed("a.csv"), row -> ahead.add(Arrays.toString(row)));
    assertThat(ahead).isEqualTo(rows("a.csv"));
    var full = new IllegalStateException("no room");
    assertThatThrownBy(
            () ->
                FileSources.readAhead(
                    file,
                    SALE,
                    feed("a.csv"),
                    row -> {
                      throw full;
                    }))
        .isSameAs(full);
  }

  @Test
  void aProblemThatAnOptionWouldSolveHasItsCode() {
    Map.of(
            "id,code\nNA,x\n", Problem.Code.NEEDS_OPTION,
            "id,code\n\"1,234\",x\n", Problem.Code.NEEDS_OPTION,
            "id,code\n# remark\n", Problem.Code.NEEDS_OPTION,
            "id,code\n1,\0\n", Problem.Code.NEEDS_OPTION,
            "id,code\n1.5,x\n", Problem.Code.GENERAL,
            "id,the option\n", Problem.Code.GENERAL)
        .forEach(
            (text, code) -> {
              write("a.csv", text);
              assertThatThrownBy(() -> rows("a.csv"))
                  .isInstanceOfSatisfying(
                      ConsortException.class,
                      fault -> assertThat(fault.problems().get(0).code()).as(text).isEqualTo(code));
            });
  }

  @Test
  void noticesAFileThatChangesWhileItIsRead() {
    write("a.csv", "id,code\n1,a\n");
    SourceFile file = FileSources.list(project, feed("a.csv")).get(0);
    assertThatThrownBy(
            () ->
                FileSources.read(
                    file, SALE, feed("a.csv"), row -> write("a.csv", "id,code\n2,a\n")))
        .hasMessageContaining("a.csv: the file changed while it was being read");
  }

  @Test
  void trustsOnlyTheStampOfASettledFile() {
    Instant before = Instant.now();
    Path path = write("a.csv", "one");
    assertThat(new LocalFile("a", path, before).stamp()).isEmpty();
    var settled = new LocalFile("a", path, before.plusSeconds(600));
    assertThat(settled.stamp()).startsWith("3:");
    assertThat(settled.digest())
        .isEqualTo(new LocalFile("b", write("b", "one"), before).digest())
        .isNotEqualTo(new LocalFile("c", write("c", "two"), before).digest());
  }

  @Test
  void checksParquetAsExactly() throws SQLException {
    parquet("it's [1].parquet", "SELECT '007' AS Code, 2.0::DOUBLE AS id, 1 AS other");
    assertThat(rows("it's [1].parquet")).containsExactly("[2, 007]");
    parquet("b.parquet", "SELECT 'a' AS code, unnest([1, 1.5]) AS id");
    assertThatThrownBy(() -> rows("b.parquet")).hasMessageStartingWith("b.parquet:2: \"1.5\"");
    parquet("c.parquet", "SELECT 1 AS id");
    assertThatThrownBy(() -> rows("c.parquet")).hasMessageContaining("no column named \"code\"");
    write("d.parquet", "id,code\n");
    assertThatThrownBy(() -> rows("d.parquet")).hasMessageContaining("cannot read this as Parquet");
  }

  @Test
  void readsChangesWithTheirLines() {
    String line = "{\"relation\":\"Sale\",\"weight\":-2,\"row\":{\"code\":\"\",\"id\":7}}\n";
    assertThat(changes("")).isEmpty();
    assertThat(changes("\n" + line)).containsExactly("in:2 sale -2 [7, ]");
    Map.of(
            line.replace("Sale", "sales"), "did you mean `sale`",
            line.replace("weight", "wieght"), "no `weight`",
            line.replace("-2", "1.5"), "not a whole number",
            line.replace("7", "\"x\""), "in column `id`",
            line.replace(",\"id\":7", ""), "no column named \"id\"",
            line.replace("7", "7,\"more\":1"), "no column \"more\"",
            line.replace("7", "[7]"), "one plain value")
        .forEach(
            (bad, cause) ->
                assertThatThrownBy(() -> changes(line + bad))
                    .hasMessageContainingAll("in:2", cause));
  }

  private static List<String> changes(String text) {
    var program = new Program(List.of(), List.of(SALE), Map.of(), List.of(), Governance.NONE);
    List<String> lines = new ArrayList<>();
    Input input = Input.stream(new ByteArrayInputStream(text.getBytes(UTF_8)), "in");
    try (var reader = new ChangeReader(input, program)) {
      for (var line = reader.next(); line != null; line = reader.next()) {
        lines.add(
            "%s %s %d %s"
                .formatted(line.place(), line.relation().name(), line.weight(), line.row()));
      }
    }
    return lines;
  }

  private void parquet(String name, String query) throws SQLException {
    try (var database = DriverManager.getConnection("jdbc:duckdb:");
        var statement = database.createStatement()) {
      String path = project.resolve(name).toString().replace("'", "''");
      statement.execute("COPY (" + query + ") TO '" + path + "' (FORMAT parquet)");
    }
  }

  private List<String> rows(String location) {
    List<String> rows = new ArrayList<>();
    for (SourceFile file : FileSources.list(project, feed(location))) {
      FileSources.read(file, SALE, feed(location), row -> rows.add(Arrays.toString(row)));
    }
    return rows;
  }

  private List<String> names(String location) {
    return FileSources.list(project, feed(location)).stream().map(SourceFile::name).toList();
  }

  private static SourceFeed.External feed(String location, String... options) {
    var place = new Place("a.dl", 3, 5, 1);
    List<SourceFeed.Option> list = new ArrayList<>();
    for (int i = 0; i < options.length; i += 2) {
      list.add(new SourceFeed.Option(options[i], options[i + 1], place));
    }
    return new SourceFeed.External(SourceFeed.Kind.FILES, location, List.of("", ""), list, place);
  }

  private Path write(String name, String text) {
    try {
      Files.createDirectories(project.resolve(name).getParent());
      return Files.writeString(project.resolve(name), text);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
