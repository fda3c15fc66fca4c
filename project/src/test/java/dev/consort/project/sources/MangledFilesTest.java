package dev.consort.project.sources;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.formats.Input;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.cells.CellOptions;
import dev.consort.project.sources.cells.Misfit;
import dev.consort.project.sources.cells.TypedCells;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever a file or a cell holds, it is read or cleanly refused. {@code -Dseeds=N} tries more. */
class MangledFilesTest {
  private static final int TRIALS = 300 * Integer.getInteger("seeds", 1);
  private static final List<Column> COLUMNS =
      List.of(
          new Column("i", Type.INT),
          new Column("t", Type.TEXT),
          new Column("f", Type.FLOAT),
          new Column("m", Type.decimal(8, 2)),
          new Column("b", Type.BOOL),
          new Column("d", Type.DATE),
          new Column("s", Type.TIMESTAMP));
  private static final Relation SOURCE =
      new Relation("r", Relation.Kind.SOURCE, COLUMNS, List.of(), Place.NOWHERE);
  private static final List<String> SCRAPS =
      List.of(
          ("|\"|\"\"|'|,|;|\t|\n|\r|\r\n| |\u00a0|\uFEFF|\0|\033|é|😀|{|}|[|]|\\|\\ud800|:|<|>|&|/|=|"
                  + ".|-|+|0|00|99|1e999|E-|99999999999999999999|null|T|Z|+99:00|pm|Feb|\u0663")
              .split("\\|", -1));
  private static final String TABLE =
      """
      A title

      i,t,f,m,b,d,s
      1,"x, ""y""
      z",1e3,"1,250.50",yes,31 Jan 2026,2026-01-31T12:00:00.25+01:00
      -2,,-inf,0.5,0,31.01.2026,1/31/2026 1:05 PM
      """;
  private static final String OBJECT =
      """
      {"i":1,"t":"\\u00e9\\n","f":1e3,"m":1.5,"b":true,"d":"2026-01-31","s":null}""";

  @TempDir Path folder;

  @Test
  void delimitedFiles() throws IOException {
    mangle("a.csv", TABLE, this::readRows);
    mangle("a.tsv", TABLE.replace(',', '\t').replace("1\t2", "1,2"), this::readRows);
  }

  @Test
  void jsonLines() throws IOException {
    mangle("a.jsonl", OBJECT + "\n{\"t\":{\"a\":[1]}}\n", this::readRows);
  }

  @Test
  void jsonDocuments() throws IOException {
    var rows = new SourceFeed.Option("rows", "all", Place.NOWHERE);
    mangle(
        "a.json",
        "{\"all\":[" + OBJECT + ",\n{\"t\":{\n\"a\":[1]}}]}",
        path -> readRows(path, rows));
  }

  @Test
  void escapesAndComments() throws IOException {
    var escapes = new SourceFeed.Option("backslash_escapes", "true", Place.NOWHERE);
    var comment = new SourceFeed.Option("comment", "#", Place.NOWHERE);
    String text = "# x\n" + TABLE + "#\n3,a\\,\\\nb,\\N,,,,\"\\\n\"\n";
    mangle("a.csv", text, path -> readRows(path, escapes, comment));
  }

  @Test
  void xml() throws IOException {
    String row = "<r i='1' f='2' m='3' b='no'><t>&amp;</t><d>2026-01-31</d><s/></r>\n";
    var rows = new SourceFeed.Option("rows", "/all/r", Place.NOWHERE);
    mangle("a.xml", "<all>\n" + row + row + "</all>", path -> readRows(path, rows));
  }

  @Test
  void changes() throws IOException {
    var program = new Program(List.of(), List.of(SOURCE), Map.of(), List.of(), Governance.NONE);
    mangle(
        "changes",
        ("{\"relation\":\"r\",\"weight\":-1,\"row\":" + OBJECT + "}\n").repeat(2),
        path -> {
          try (var changes = new ChangeReader(Input.file(path), program)) {
            for (var line = changes.next(); line != null; line = changes.next()) {
              assertThat(line.row()).hasSameSizeAs(COLUMNS);
            }
          }
        });
  }

  @Test
  void settings() throws IOException {
    mangle(
        Settings.FILE,
        "name = \"a\"\nexclude = ['{a,b}/**', \"[x]\"] # c\ncache_size = '1.5 GB'\n",
        path -> Settings.read(folder));
  }

  @Test
  void aCellThatIsAcceptedReadsBackFromItsOwnSpelling() {
    List<String> cells =
        List.of(
            "-12", "x", "1.5e3", "1.250,50", "yes", "Sat, 31st Jan 2026", "2026-01-31 1:05:00.5Z");
    List<CellOptions> options =
        List.of(
            CellOptions.DEFAULT,
            CellOptions.parse(Map.of("decimal", ",", "date_format", "yyyy-MM-dd H:mm:ss.SX")));
    int accepted = 0;
    for (int seed = 0; seed < 50 * TRIALS; seed++) {
      var random = new Random(seed);
      int column = seed % cells.size();
      Type type = COLUMNS.get(column).type();
      String cell = mangled(cells.get(column), random);
      Object value;
      try {
        value = new TypedCells(options.get(seed % 2)).value(cell, type, random.nextInt(4) == 0);
      } catch (Misfit refused) {
        continue;
      }
      if (value != null) {
        accepted++;
        assertThat(new TypedCells(CellOptions.DEFAULT).value(ValueSpelling.text(value), type, true))
            .as(cell)
            .isEqualTo(value);
      }
    }
    assertThat(accepted).isGreaterThan(TRIALS);
  }

  private void mangle(String name, String clean, Consumer<Path> reader) throws IOException {
    Path path = Files.writeString(folder.resolve(name), clean);
    reader.accept(path);
    int refusals = 0;
    for (int seed = 0; seed < TRIALS; seed++) {
      var random = new Random(seed);
      String text = mangled(clean, random);
      byte[] bytes = seed % 10 == 0 ? zipped(text) : text.getBytes(seed % 10 == 1 ? UTF_16 : UTF_8);
      if (seed % 3 == 0 && bytes.length > 0) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      try {
        reader.accept(Files.write(path, bytes));
      } catch (ConsortException refused) {
        refusals++;
        assertThat(refused.problems().get(0).place().file()).as(text).endsWith(name);
        assertThat(refused.getMessage()).as(text).doesNotContain("Exception");
      } catch (RuntimeException crash) {
        throw new AssertionError("seed " + seed + ": " + text, crash);
      }
    }
    assertThat(refusals).isBetween(1, TRIALS - 1);
  }

  private static String mangled(String clean, Random random) {
    var text = new StringBuilder(clean);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      int lost = random.nextInt(20) == 0 ? text.length() : random.nextInt(3);
      text.replace(at, at + lost, SCRAPS.get(random.nextInt(SCRAPS.size())));
    }
    return text.toString();
  }

  private static byte[] zipped(String text) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new GZIPOutputStream(bytes)) {
      zip.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private void readRows(Path path, SourceFeed.Option... options) {
    try (var rows = RowReader.open(Input.file(path), SOURCE, List.of(options))) {
      for (var row = rows.next(); row != null; row = rows.next()) {
        assertThat(row).hasSameSizeAs(COLUMNS);
      }
    }
  }
}
