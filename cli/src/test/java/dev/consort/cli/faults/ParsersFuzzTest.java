package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Digests;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.cli.Checkout;
import dev.consort.cli.Run;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.formats.Input;
import dev.consort.project.Facts;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.ProgramFolder;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.ChangeReader;
import dev.consort.project.sources.UrlSecrets;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.ProgramText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is typed, each parser accepts it or says what is wrong. No URL here is ever opened. */
class ParsersFuzzTest {
  private static final String SOURCES =
      """
      source a(k: int, x: int, s: text, price: decimal(6,2), f: float, day: date).
      source b(k: int, y: int, s: text, flag: bool).
      source c(k: int, j: int, z: decimal(6,2)).
      source t(at: timestamp, s: text) by bob.
      """;
  private static final List<String> FACTS =
      List.of(
          "a(1, -2, \"o\\\"\\u00e9\", 12.50, 1.5e3, date(\"2026-01-31\"))",
          "a(k: 2, x: 0, s: null, price: 0, f: to_float(\"NaN\"), day: null)",
          "b(1, 3, \"7|x\", true)",
          "c(1, 2, 0.5).",
          "t(timestamp(\"2026-01-31 12:00:00.5\"), \"\")");
  private static final String FUNCTIONS = String.join(" ", Functions.names());

  @TempDir Path folder;

  /** What compiles is also run, so that a rule which the engine cannot take is found too. */
  @Test
  void rules() throws IOException {
    String declared =
        SOURCES
            + "relation r(n: int, s: text). relation q(z: decimal(9,2), f: float). [m] r(K, S) :- b(K, _, S, _).\n";
    List<String> rules =
        List.of(
            "r(K + 1, upper(S) || \"x\") :- a(K, X, S, _, _, _), !b(k: X, flag: true), X % 2 >= -1.",
            "r(N, P) :- r(N, S), P in split(substr(S, 1, N), \"|\"), P is not null, !matches(P, \"^a+\").",
            "[u] exists U, V: r(U, S), q(V, F) :- a(s: S, f: F, day: D), D < date(\"2026-02-01\").",
            "q(Z * 2, to_float(K) / 3) :- c(K, J, Z), !r(J, _), Y = round(Z, 1), Y != 0.5.",
            "r(to_int(extract(S, \"(\\d+)\", 1)), lpad(to_text(T), 30, S)) :- t(T, S).",
            "r(1, unknown(\"u.1(3)\")). q(1.25, 2e0). accept r(2, \"x\"). reject r(3, _). assert empty c.",
            "key r(n). prefer bob. distrust r(N, _) via m if N > 1. distrust q from bob. distrust bob.",
            "peer alice. r(N, S) :- alice.r(N, S), !alice.q(N). share rows r. share b.",
            "source k(n: decimal(12,2), s: text) by carol. /* a */ q(N, N) :- k(N, \"\\n\"). // b");
    try (Project project = open(declared)) {
      new Fuzzer(rules, FUNCTIONS)
          .feed(
              100,
              text -> {
                compile(declared + text);
                Files.writeString(folder.resolve("more.dl"), text);
                project.rehearse(WriteOptions.DEFAULT, statement -> {}, (plan, snapshot) -> {});
              });
    }
  }

  @Test
  void queries() throws IOException {
    List<String> queries = new ArrayList<>();
    try (Stream<Path> files =
        Files.list(Checkout.ROOT.resolve("project/src/test/resources/views"))) {
      for (Path file : files.sorted().toList()) {
        for (String view : Files.readString(file).split("(?m);$", -1)) {
          queries.add(view.replaceFirst("(?s).*?CREATE VIEW.*? AS\\s", ""));
        }
      }
    }
    try (Project project = open(SOURCES)) {
      new Fuzzer(queries, FUNCTIONS + " values table lateral groups escape similar to ? :: [ ] $$")
          .feed(
              100,
              text -> {
                try (var answer = project.query(text)) {
                  answer.rows();
                }
              });
    }
  }

  @Test
  void viewFiles() {
    List<String> files =
        List.of(
            "DROP VIEW IF EXISTS v CASCADE; CREATE OR REPLACE VIEW public.v (n) AS SELECT k FROM a;",
            "create materialized view \"W\" as table b with no data; -- x\ncreate view u as values (E'\\x41', $q$y$q$) /* /* */ */");
    new Fuzzer(files, "")
        .feed(
            100, text -> compile(new ProgramFile("a.dl", SOURCES), new ProgramFile("v.sql", text)));
  }

  @Test
  void factsAndPatterns() {
    Program program = compile(SOURCES);
    new Fuzzer(FACTS, "_ unknown").feed(1000, text -> Facts.insertion(program, text));
    new Fuzzer(FACTS, "_ unknown").feed(1000, text -> Facts.pattern(program, text));
  }

  @Test
  void applyLines() {
    Program program = compile(SOURCES);
    List<String> lines =
        List.of(
            "{\"relation\":\"a\",\"weight\":-1,\"row\":{\"k\":1,\"x\":null,\"s\":\"\\u00e9\",\"price\":1.5,\"f\":1e3,\"day\":\"2026-01-31\"}}",
            "{\"row\":{\"at\":\"2026-01-31T12:00:00\",\"s\":\"\"},\"weight\":2,\"relation\":\"T\"}\n");
    new Fuzzer(lines, "")
        .feed(
            1000,
            text -> {
              var bytes = new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
              try (var reader = new ChangeReader(Input.stream(bytes, "lines"), program)) {
                for (var line = reader.next(); line != null; line = reader.next()) {
                  assertThat(line.row()).hasSameSizeAs(line.relation().columns());
                }
              }
            });
  }

  @Test
  void settings() {
    List<String> files =
        List.of(
            "name = \"carol\"\nschema = 'x'\nprovenance = \"stored\"\ncache_size = \"1.5 GiB\"\n",
            "exclude = [\"old/**\", \"{a,b}/[0-9]?.sql\"]\ncache_size = 10\nwebhook_hosts = [\"a.b:80\"]\n");
    new Fuzzer(files, "2026-01-31 inf \\u0000")
        .feed(
            500,
            text -> {
              Files.writeString(folder.resolve(Settings.FILE), text);
              ProgramFolder.read(folder, Settings.read(folder));
            });
  }

  @Test
  void globsAndDatePatterns() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("in")).resolve("a1.csv"), "d\n31 Jan 2026 10:30\n");
    String source = "source s(d: timestamp) from \"in/%s\" with (date_format = \"%s\").";
    try (Project project = Project.open(folder, Settings.DEFAULT)) {
      Fuzzer.Reader check =
          text -> {
            Files.writeString(folder.resolve("main.dl"), text);
            project.check();
          };
      new Fuzzer(List.of("**/{a,b}[0-9].c?v", "*[!x].csv"), "^ - \\\\ \\u0001")
          .feed(300, glob -> check.read(source.formatted(glob, "dd MMM yyyy HH:mm")));
      new Fuzzer(
              List.of("dd MMM yyyy HH:mm", "d MMM uuuu[ HH:mm[:ss.SSS]]['Z']"),
              "G Q w E a B h K A n N V v z O X Z p pp g F #")
          .feed(300, pattern -> check.read(source.formatted("a1.csv", pattern)));
    }
  }

  @Test
  void urls() {
    new Fuzzer(
            List.of("https://me:secret@example.org:8443/a%20b/c.csv.gz?key=1#x", "http://[::1]/a"),
            "")
        .feed(500, url -> UrlSecrets.hide(compile("source s(n: int) from \"" + url + "\".")));
    List<String> databases =
        List.of(
            "postgresql://me:p%40ss@a.example:5433,[::1]/db?sslmode=require&port=1",
            "postgres:///db");
    new Fuzzer(databases, "").feed(1000, url -> new PostgresUrl(url, Map.of()));
    new Fuzzer(databases, "")
        .feed(
            100,
            url ->
                UrlSecrets.hide(
                    compile(
                        "source s(n: int) from table \"a.\\\"B\\\"\" with (database = \""
                            + url
                            + "\").")));
  }

  /** The checksum is made to fit, as it would be in a publication by a faulty program. */
  @Test
  void manifests() throws IOException {
    Path alice = Files.createDirectory(folder.resolve(".alice"));
    Files.createDirectory(folder.resolve(".exchange"));
    Files.writeString(alice.resolve(Settings.FILE), "name = 'alice'\nexchange = '../.exchange'");
    Files.writeString(alice.resolve("main.dl"), "source s(n: int). share s.");
    Run.in(alice, "sync").succeeded();
    for (String fact : List.of("s(1)", "s(2)")) {
      Run.in(alice, "insert", fact).succeeded();
      Run.in(alice, "publish").succeeded();
    }
    Path manifest = folder.resolve(".exchange/alice/000002/manifest.json");
    Files.writeString(folder.resolve(Settings.FILE), "exchange = '.exchange'");
    Files.writeString(folder.resolve("main.dl"), "peer alice.");
    // Digests and times differ from run to run, and would shift the damage.
    String text = Files.readString(manifest);
    List<String> varying =
        Pattern.compile("\"[-0-9a-fTZ:]{20,}\"")
            .matcher(text)
            .results()
            .map(found -> found.group())
            .toList();
    String sample = text;
    for (int i = 0; i < varying.size(); i++) {
      sample = sample.replace(varying.get(i), "\"varying" + i + "\"");
    }
    try (Project project = Project.open(folder)) {
      new Fuzzer(List.of(sample), "")
          .feed(
              60,
              damaged -> {
                String whole = damaged;
                for (int i = 0; i < varying.size(); i++) {
                  whole = whole.replace("\"varying" + i + "\"", varying.get(i));
                }
                Files.writeString(manifest, whole);
                Files.writeString(manifest.resolveSibling("manifest.sha256"), Digests.of(whole));
                project
                    .peers()
                    .rehearsePull(
                        Set.of(),
                        WriteOptions.DEFAULT,
                        (plan, snapshot) ->
                            assertThat(snapshot.rows("alice.s"))
                                .containsExactly(List.of(1L), List.of(2L)));
              });
    }
  }

  private Project open(String program) throws IOException {
    Files.writeString(folder.resolve("main.dl"), program);
    Project project = Project.open(folder, Settings.DEFAULT.withCacheSize(0));
    project.sync();
    project.apply(
        FACTS.stream().map(fact -> Facts.insertion(compile(program), fact)), WriteOptions.DEFAULT);
    return project;
  }

  private static Program compile(String rules) {
    return compile(new ProgramFile("main.dl", rules));
  }

  private static Program compile(ProgramFile... files) {
    return Compiler.compile(
            new ProgramText("local", List.of(files), false, Map.of(), TypeSettings.DEFAULT))
        .program();
  }
}
