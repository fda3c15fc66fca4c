package dev.consort.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file as people save it gives the same result as a clean one, by every way in. */
class SavedFilesTest {
  private static final String COLUMNS = "(id: int, name: text, paid: bool, day: date, sum: float)";
  private static final String ROW =
      """
      {"id":7,"name":"Zoë","paid":true,"day":"2026-01-31","sum":1250.5}
      """;

  private static final List<Function<String, byte[]>> EDITORS =
      List.of(
          text -> ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(UTF_8),
          text -> ("\uFEFF" + text.replace("\n", "\r")).getBytes(UTF_16LE),
          text -> ("\uFEFF\n" + text.strip()).getBytes(UTF_16BE));

  private static final List<String> TABLES =
      List.of(
          "Sales\n\nid;name;paid;day;sum\n;;;;\n7;Zoë;TRUE;31.01.2026;1250,5\n\n",
          "SUM\tDay\tPaid?\tName\tID\n 1.250,50 \t1/31/2026\t yes\tZoë\t 7 \n",
          "sep=,\n\"id\",name,note,paid,day,sum\n7,\"Zoë\",\"a\nb\",1,31 Jan 2026,\"1,250.50\"\n,,,,,\n");

  @TempDir Path folder;

  @Test
  void tablesAsSourcesAndForInsertAndDelete() throws IOException {
    Files.writeString(
        folder.resolve("main.dl"),
        "source kept" + COLUMNS + ". source read" + COLUMNS + " from \"*.csv\".");
    List<String> files = new ArrayList<>();
    for (int i = 0; i < TABLES.size(); i++) {
      files.add(i + ".csv");
      Files.write(folder.resolve(i + ".csv"), EDITORS.get(i).apply(TABLES.get(i)));
    }
    ok("sync");
    assertThat(ok("show", "read", "--json")).isEqualTo(ROW.repeat(files.size()));
    files.forEach(file -> ok("insert", "kept", file));
    assertThat(ok("show", "kept", "--json")).isEqualTo(ROW.repeat(files.size()));
    files.forEach(file -> ok("delete", "kept", file));
    assertThat(ok("show", "kept", "--json")).isEmpty();
  }

  @Test
  void programsSettingsAndChanges() throws IOException {
    String change =
        """
        {"Row":{"SUM":"1250,5","day":"31 Jan 2026","paid":"yes","name":"Zoë","id":" 7"},"weight":1,"relation":"kept"}

        """;
    Files.writeString(folder.resolve("é.dl"), "not a program");
    for (int i = 0; i < EDITORS.size(); i++) {
      var editor = EDITORS.get(i);
      Files.write(folder.resolve("consort.toml"), editor.apply("# c\nexclude = ['é.dl']\n"));
      Files.write(folder.resolve("a.dl"), editor.apply("// c\nsource kept\n" + COLUMNS + ".\n"));
      Files.write(
          folder.resolve("a.sql"),
          editor.apply("-- c\nCREATE VIEW v AS\nSELECT * FROM kept WHERE name = 'Zoë';\n"));
      Files.write(folder.resolve("changes"), editor.apply(change));
      ok("sync");
      ok("apply", "changes");
      assertThat(ok("show", "v", "--json")).isEqualTo(ROW.repeat(i + 1));
    }
  }

  @Test
  void whatIsAmbiguousNamesItsCauseItsPlaceAndTheWayOut() throws IOException {
    Files.writeString(folder.resolve("main.dl"), "source kept" + COLUMNS + ".");
    ok("sync");
    Files.writeString(
        folder.resolve("a.csv"), "id;name;paid;day;sum\n7;Zoë;y;03/04/2026;1,234\n", ISO_8859_1);
    List<String> insert = new ArrayList<>(List.of("insert", "kept", "a.csv"));
    for (List<String> doubt :
        List.of(
            List.of("not valid UTF-8", "a.csv:2:5", "encoding", "windows-1252"),
            List.of("day or the month", "a.csv:2:9", "date_format", "dd/MM/yyyy"),
            List.of("1234 or 1.234", "a.csv:2:20", "decimal", ","))) {
      assertThat(Run.in(folder, insert.toArray(String[]::new)).failed())
          .contains(doubt.get(0), doubt.get(1), "`" + doubt.get(2) + "`", "--with");
      insert.add("--with=" + doubt.get(2) + "=" + doubt.get(3));
    }
    ok(insert.toArray(String[]::new));
    assertThat(ok("show", "kept", "--format", "csv")).endsWith("\n7,Zoë,true,2026-04-03,1.234\n");

    String change = "{\"relation\":\"kept\",\"weight\":1,\"row\":" + ROW.strip() + "}";
    assertThat(
            Run.withInput(change.replace("2026-01-31", "03/04/2026"), folder, "apply", "-")
                .failed())
        .contains("day or the month", "standard input:1:", "dates as \"2026-01-31\"")
        .doesNotContain("option");
  }

  private String ok(String... arguments) {
    return Run.in(folder, arguments).succeeded();
  }
}
