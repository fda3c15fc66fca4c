package dev.consort.cli.project;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.consort.cli.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import org.dhatim.fastexcel.Workbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportCommandTest {
  @TempDir Path folder;

  /** A slash between spaces ends a line of the file. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a,b,c,d / 1,1.5,1e3,yes / -2,2.25,0.5,No      => a: int, b: decimal(18,2), c: float, d: bool
          a,b / 0.123456789,0.1234567890123456789        => a: float, b: decimal(38,19)
          a,b,c / 007,+4930123456,12345678901234567890   => a: text, b: text, c: text
          a,b,c / 20260131,2026-01-31,2026-01-31 12:00   => a: int, b: date, c: timestamp
          a,b / 03/04/2026,03/04/2026 / 04/13/2026,      => a: date, b: text with (date_format = "M/d/yyyy")
          a;b / 1,234;x                                  => a: text, b: text
          a;b / 1,234;0,5                                => a: decimal(18,3), b: decimal(18,1) with (decimal = ",")
          a;b / 1,234;0.5                                => a: int, b: decimal(18,1) with (decimal = ".")
          a,b / 192.168.100.200,1.234                    => a: text, b: decimal(18,3)
          a,b / NA,- / 1,2                               => a: int, b: int with (nulls = "-|NA")
          a,b / NA,NA / 1,DE                             => a: text, b: text
          Gene ID,geneName,2020 €,Sales %,,x,x / 1,a,2,3,4,5,6 => gene_id: int, gene_name: text, _2020: int at "2020 €", sales: int at "Sales %"
          id,ID / 1,x                                    => id: int, id_2: text at "ID"
          land,2020,2021 / x,1,2                         => land: text, _2020: int, _2021: int
          x,1 / y,2                                      => column1: text, column2: int with (header = false)
          Survey,, / Made,2026-01-01, /  / a,b,c / 1,2,3 => a: int, b: int, c: int
          Made,2026-01-01 /  / a,b / x,1                 => a: text, b: int
          `# made by x / #a|b / 1|2`                     => a: int at "#a", b: int
          name / Smith, J / Ng / Li                      => name: text with (separator = "\\t", header = 1)
          a,b / a,b / x,y                                => a: text, b: text with (separator = ",", header = 1)
          {"a":1,"b":"2","u":{"n":"x"}} / {"a":NaN,"t":[1],"u":null} => a: float, b: text, u_n: text at "u.n", t: text
          {"n":2,"d":{"x":[{"a":1},{"a":2}],"y":[{"b":1}]}}          => a: int with (rows = "d.x")
          """)
  void declaresWhatAllTheRowsAllow(String lines, String declaration) throws IOException {
    write("t.txt", lines.replace(" / ", "\n").replace("\n/ ", "\n\n") + "\n");
    Run.in(folder, "import", "t.txt").succeeded();
    assertThat(declared("t")).isEqualTo(declaration);
  }

  @Test
  void theLastRowCountsAndIsNamed() throws IOException {
    write("t.csv", "a,b\n" + "1,1\n".repeat(5000) + "0.5,Total\n");
    assertThat(Run.in(folder, "import", "t.csv").succeeded()).contains("\"Total\" on line 5002");
    assertThat(declared("t")).isEqualTo("a: decimal(18,1), b: text");
  }

  @Test
  void takesAFolderOfEveryFormatAndReportsTheRest() throws Exception {
    write("data/v1/term.tsv", "id\tname\n1\toak\n");
    write("data/v2/term.tsv", "id\tname\n2\tash\n");
    write(
        "data/feed.xml",
        "<f><t>x</t><e id='1'><a><n>kim</n></a><k>1</k><k>2</k></e><e id='2'/></f>");
    write("data/trees.nt", "<urn:a> <urn:b> \"1\" .\n");
    write("data/bad.csv", "a,b\n1,2\n3,4\n5\n");
    write("data/notes.txt", "");
    try (var database = DriverManager.getConnection("jdbc:duckdb:");
        var statement = database.createStatement()) {
      statement.execute(
          "COPY (SELECT '1' code, 2::DOUBLE f, 1.5::DECIMAL(7,3) m, unnest([2025, 2026]) y) TO '%s' (FORMAT parquet, PARTITION_BY y)"
              .formatted(folder.resolve("data/sales")));
    }
    try (var out = Files.newOutputStream(folder.resolve("data/book.xlsx"));
        var book = new Workbook(out, "test", "1.0")) {
      for (String name : List.of("In", "Out")) {
        var sheet = book.newWorksheet(name);
        sheet.value(0, 0, "n");
        sheet.value(1, 0, name.length());
      }
    }
    assertThat(Run.in(folder, "init").succeeded()).contains("data/bad.csv", "`consort import .`");

    Run run = Run.in(folder, "import", ".");
    assertThat(run.failed()).contains("data/bad.csv:4");
    assertThat(run.out())
        .contains("left out data/notes.txt", "hops.csv: main.dl already reads it", "left out: k");
    assertThat(declared("v2_term")).isEqualTo("id: int, name: text");
    assertThat(declared("feed"))
        .isEqualTo("id: int at \"@id\", a_n: text at \"a/n\" with (rows = \"/f/e\")");
    assertThat(declared("sales")).isEqualTo("code: text, f: float, m: decimal(7,3), y: int");
    assertThat(declared("book_out")).isEqualTo("n: int with (sheet = \"Out\")");
    Run.in(folder, "--db", "memory", "sync").succeeded();
    String query = "SELECT y, n, object FROM sales, book_out, trees ORDER BY y";
    assertThat(Run.in(folder, "--db", "memory", "query", query, "--format", "csv").succeeded())
        .isEqualTo("y,n,object\n2025,3,1\n2026,3,1\n");
  }

  @Test
  void aGlobIsOneSourceOfTheSharedColumns() throws IOException {
    write("sales/2026-01.csv", "Day,N,x\n2026-01-01,1,1\n");
    write("sales/2026-02.csv", "n;day;y\n0.5;2026-02-01;1\n");
    assertThat(Run.in(folder, "import", "sales/2026-*.csv").succeeded()).contains("left out: x, y");
    assertThat(declared("sales")).isEqualTo("day: date, n: decimal(18,1)");
    write("sales/2026-03.csv", "p,q\n1,2\n");
    assertThat(Run.in(folder, "import", "sales/*.csv").failed()).contains("other columns");
  }

  @Test
  void runsAgainButNeverOverwritesAnEditOrTakesAName() throws IOException {
    write("views.sql", "CREATE VIEW t AS SELECT 1 AS n;");
    write("t.csv", "a\n1\n");
    assertThat(Run.in(folder, "import", "t.csv").succeeded()).contains("sources/t_2.dl (created)");
    assertThat(Run.in(folder, "import", folder + "/t.csv").succeeded()).contains("(unchanged)");
    write("t.csv", "a\nx\n");
    assertThat(Run.in(folder, "import", "./t.csv").succeeded()).contains("t_2.dl (updated)");
    String edited = Files.readString(folder.resolve("sources/t_2.dl")).replace("text", "date");
    write("sources/t_2.dl", edited);
    assertThat(Run.in(folder, "import", "t.csv").succeeded()).contains("t_2.dl has been edited");
    assertThat(folder.resolve("sources/t_2.dl")).hasContent(edited);
  }

  @Test
  void textFromAFileCannotBreakOutOfItsDeclaration() throws IOException {
    write("a\"b.csv", "\"x\"\").\nsource evil(\",y\n1,\"0\n//\"\n2,1\n3,1\n");
    Run.in(folder, "import", ".").succeeded();
    assertThat(Run.in(folder, "--db", "memory", "sync").succeeded())
        .contains("a_b")
        .doesNotContain("evil");
  }

  @Test
  void importsAUrlWithoutPrintingItsSecrets() throws IOException {
    var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write("{\"items\":[{\"id\":1}]}".getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/v1/events?key=secret";
      assertThat(Run.in(folder, "import", url).succeeded())
          .contains("written in this file")
          .doesNotContain("secret");
      assertThat(declared("events")).isEqualTo("id: int with (rows = \"items\")");
      assertThat(Run.in(folder, "import", url.replace("http:", "mysql:")).failed())
          .contains("a mysql URL cannot be imported")
          .doesNotContain("secret");
      assertThat(Run.in(folder, "import", url.replace("http:", "postgresql:")).failed())
          .contains("the database URL is not valid")
          .doesNotContain("secret");
    } finally {
      server.stop(0);
    }
  }

  /** A source's columns and options on one line, without comments. */
  private String declared(String name) throws IOException {
    return Files.readString(folder.resolve("sources/" + name + ".dl"))
        .replaceAll("(?m)(^|  )// .*", "")
        .replaceAll("\\s+", " ")
        .replaceFirst("^ source \\w+\\( (.*) \\) from \"[^\"]*\"(.*)\\. $", "$1$2");
  }

  private void write(String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), text);
  }
}
