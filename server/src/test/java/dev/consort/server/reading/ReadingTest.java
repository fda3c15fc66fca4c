package dev.consort.server.reading;

import static dev.consort.server.Client.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.consort.project.Change;
import dev.consort.server.Client;
import dev.consort.server.Client.Reply;
import dev.consort.server.Events;
import dev.consort.server.Served;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingTest {
  private static final String LONG_TEXT = "x".repeat(9000);
  private static final String MANY = "SELECT 1 FROM edge a, edge b, edge c, edge d, edge e, edge f";
  private static final String RULES =
      """
      source edge(a: text, b: text, length: decimal(4,2)) from "edge.csv" by bob.
      source essay(text: text) from "essay.csv".
      source note(n: int).
      relation path(a: text, b: text).
      [direct] path(A, B) :- edge(A, B, _).
      [step] path(A, C) :- path(A, B), edge(B, C, _).
      relation next(a: text, b: text).
      next(A, B) :- edge(A, B, _).
      [end] exists B: next(A, B) :- edge(_, A, _).
      key next(a).
      reject path("z", _).
      """;

  private static Served served;
  private static Client reader;

  @BeforeAll
  static void serve(@TempDir Path folder) {
    served =
        new Served(
            folder,
            Map.of(
                "main.dl",
                RULES,
                "views.sql",
                "CREATE VIEW \"per a/b\" AS SELECT a, count(*) AS n FROM path GROUP BY a;",
                "edge.csv",
                "a,b,length\na,b,1.5\na,c,4\nb,c,1\nb,c,1\n",
                "essay.csv",
                "text\n" + LONG_TEXT + "1\n" + LONG_TEXT + "2\n" + LONG_TEXT + "2\n"));
    reader = served.reader();
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @Test
  void listsRelationsWithLineagePeersAndDefinitions() {
    JsonNode overview = reader.get("/api/relations").ok().json();
    assertThat(overview.get("access").asText()).isEqualTo("read");
    assertThat(overview.get("open_conflicts").asInt()).isEqualTo(1);
    assertThat(overview.get("relations"))
        .map(
            each -> each.get("name").asText() + " " + each.get("kind").asText() + each.get("reads"))
        .contains("edge source[]", "path relation[\"edge\"]", "per a/b view[\"path\"]");
    JsonNode path = reader.get("/api/relations/PATH").ok().json();
    assertThat(path.get("rows").asInt()).isEqualTo(3);
    assertThat(path.get("peers")).isEqualTo(parse("[\"bob\",\"local\"]"));
    assertThat(path.at("/definition/1"))
        .isEqualTo(
            parse(
                "{\"kind\":\"rule\",\"place\":\"main.dl:5\",\"text\":\"[direct] path(A, B) :- edge(A, B, _).\"}"));
  }

  @Test
  void rowsAreWhatShowPrints() {
    assertThat(body("/api/relations/edge/rows"))
        .isEqualTo(
            """
            {"a":"a","b":"b","length":1.50}
            {"a":"a","b":"c","length":4.00}
            {"a":"b","b":"c","length":1.00}
            {"a":"b","b":"c","length":1.00}
            """);
    assertThat(body("/api/relations/next/rows")).contains("{\"a\":\"c\",\"b\":{\"unknown\":");
    assertThat(body("/api/relations/next/rows?certain")).isEqualTo("{\"a\":\"b\",\"b\":\"c\"}\n");
    assertThat(body("/api/relations/per%20a%2Fb/rows?sort=n&limit=1"))
        .isEqualTo("{\"a\":\"b\",\"n\":1}\n");
  }

  @ParameterizedTest
  @CsvSource({
    "relations/edge/rows?search=C, 3",
    "relations/essay/rows?sort=-text, 3",
    "conflicts?, 2"
  })
  void pagesAddUpToTheWhole(String path, int total) {
    StringBuilder pages = new StringBuilder();
    Optional<String> after = Optional.of("");
    for (int page = 0; page < total; page++) {
      Reply reply = reader.get("/api/" + path + "&limit=1" + after.orElseThrow()).ok();
      assertThat(reply.headers().firstValue("Consort-Total")).contains("" + total);
      pages.append(reply.body());
      after = reply.headers().firstValue("Consort-Next").map(next -> "&after=" + next);
    }
    assertThat(after).isEmpty();
    assertThat(pages).hasToString(body("/api/" + path));
  }

  @Test
  void aNewVersionIsAnnouncedWithItsDiffAndItsTiming() throws IOException {
    try (Events versions = reader.events("/api/versions")) {
      assertThat(versions.next().data()).isEqualTo("{\"version\":1}");
      served.project().apply(Change.insert("note", Long.MAX_VALUE), Change.insert("note", 1));
      assertThat(versions.next().data()).isEqualTo("{\"version\":2}");
    }
    assertThat(reader.get("/api/relations/note/diff").lines()).hasSize(2);
    assertThat(body("/api/relations/note/diff?limit=1"))
        .isEqualTo("{\"relation\":\"note\",\"weight\":1,\"row\":{\"n\":1}}\n");
    assertThat(body("/api/relations/edge/diff")).isEmpty();
    assertThat(reader.get("/api/relations/note").json().get("inserted").asInt()).isEqualTo(2);

    JsonNode newest = reader.get("/api/history?limit=1").json();
    assertThat(newest.at("/versions/0/command").asText()).isEqualTo("apply");
    JsonNode first = reader.get("/api/history?before=" + newest.get("next")).json();
    assertThat(first.get("next").isNull()).isTrue();
    assertThat(first.at("/versions/0/compute_ms").asInt()).isPositive();
    assertThat(first.at("/versions/0/saved_ms")).as("a first build").isEqualTo(parse("0"));
    assertThat(reader.get("/api/history?relation=Edge").json().findValues("relations"))
        .flatMap(relations -> relations.findValuesAsText("name"))
        .containsExactly("edge");
  }

  @Test
  void aPageSaysWhereItIsAndLeadsBack() {
    String rows = "/api/relations/edge/rows?limit=1";
    Reply first = reader.get(rows);
    Reply second = reader.get(rows + "&after=" + header(first, "Consort-Next"));
    Reply third = reader.get(rows + "&after=" + header(second, "Consort-Next"));
    assertThat(header(third, "Consort-Offset")).isEqualTo("2");
    Reply back = reader.get(rows + "&before=" + header(third, "Consort-Previous"));
    assertThat(back.body()).isEqualTo(second.body());
    Reply start = reader.get(rows + "&before=" + header(back, "Consort-Previous"));
    assertThat(start.body()).isEqualTo(first.body());
    assertThat(start.headers().firstValue("Consort-Previous")).isEmpty();
  }

  @Test
  void aPagesOffsetFollowsTheOrderAndTheWrites(@TempDir Path folder) {
    String rules =
        "source note(n: int). relation kept(n: int). kept(N) :- note(N). kept(2). kept(4). kept(6). kept(8).";
    try (Served own = new Served(folder, Map.of("main.dl", rules))) {
      Client client = own.client();
      String rows = "/api/relations/kept/rows?limit=1";
      String second = rows + "&after=" + header(client.get(rows), "Consort-Next");
      assertThat(header(client.get(second), "Consort-Offset")).isEqualTo("1");
      assertThat(header(client.get(second + "&sort=-n"), "Consort-Offset")).isEqualTo("4");
      client.post("/api/changes", "{\"relation\":\"note\",\"weight\":1,\"row\":{\"n\":1}}").ok();
      assertThat(header(client.get(second), "Consort-Offset")).isEqualTo("2");
      assertThat(header(client.get(second + "&at=1"), "Consort-Offset")).isEqualTo("1");
    }
  }

  @Test
  void filesHoldAllRowsThatPassTheFilters() {
    assertThat(body("/api/relations/edge/rows?format=csv&is.b=c&sort=-length"))
        .isEqualTo("a,b,length\na,c,4.00\nb,c,1.00\nb,c,1.00\n");
    assertThat(body("/api/relations/edge/rows?format=tsv&null.b")).isEqualTo("a\tb\tlength\n");
    Reply whole = reader.get("/api/query?format=csv&sql=" + encoded(MANY)).ok();
    assertThat(whole.body().lines()).hasSize(1 + 4096);
    assertThat(header(whole, "Consort-Version")).startsWith(served.project().version() + "-");
    String tooLong = encoded("SELECT text || text || text || text FROM essay");
    assertThat(reader.get("/api/query?format=xlsx&sql=" + tooLong).error())
        .isEqualTo("a cell holds at most 32767 characters");
  }

  @Test
  void theFileOfADiffHasTheOldColumnsAndTheNew(@TempDir Path folder) {
    String view = "CREATE VIEW v AS SELECT 1 AS weight, %s;";
    var files = Map.of("v.sql", view.formatted("2 AS a"), "consort.toml", "database = 'memory'");
    try (Served edited = new Served(folder, files)) {
      edited.write("v.sql", view.formatted("'x' AS b"));
      edited.project().sync();
      String diff = "/api/relations/v/diff?format=csv";
      assertThat(edited.reader().get(diff).body())
          .isEqualTo("_weight,weight,a,b\n-1,1,2,\n1,1,,x\n");
      assertThat(edited.reader().get(diff + "&from=1&to=2").body().lines())
          .containsExactlyInAnyOrder("_weight,weight,b,a", "-1,1,,2", "1,1,x,");
    }
  }

  @Test
  void documentsComeAsTextsOnRequest() {
    String query = "/api/query?sql=" + encoded("SELECT 'null'::jsonb, null::jsonb, ARRAY[1, 2]");
    assertThat(reader.get(query, "Consort-Documents", "text").body())
        .contains("[[\"null\",null,\"{1,2}\"]]");
    assertThat(body(query)).contains("[[{\"$json\":\"null\"},null,[1,2]]]");
  }

  @Test
  void aSpreadsheetIsGivenNoFormula() {
    String sql = "SELECT '=1+1' AS \"@a\", '-' AS b, '-2.5' AS c, -3 AS d, ' +x' AS e, null AS f";
    String query = "/api/query?format=csv&sql=" + encoded(sql);
    assertThat(body(query)).isEqualTo("@a,b,c,d,e,f\n=1+1,-,-2.5,-3, +x,\n");
    Reply guarded = reader.get(query + "&spreadsheet");
    assertThat(guarded.body()).isEqualTo("\ufeff'@a,b,c,d,e,f\n'=1+1,-,-2.5,-3,' +x,\n");
    assertThat(header(guarded, "Consort-Guarded")).isEqualTo("3");
  }

  @Test
  void statementsAreSearchedAndPaged() {
    JsonNode found = reader.get("/api/relations/path?search=EDGE+:-&after=1&limit=5").json();
    assertThat(found.findValuesAsText("place")).containsExactly("main.dl:6");
    assertThat(found.get("omitted").asInt()).isEqualTo(1);
  }

  @Test
  void queriesAreCutAtTheirLimit() {
    String sql = "SELECT length, length FROM edge ORDER BY 1 DESC";
    assertThat(reader.post("/api/query", "{\"sql\":\"" + sql + "\",\"limit\":2}").body())
        .startsWith(
            "{\"cut\":true,\"rows\":[[4.00,4.00],[1.50,1.50]],\"columns\":[{\"name\":\"length\"");
    assertThat(body("/api/query?limit=4&sql=" + encoded(sql))).startsWith("{\"cut\":false");
  }

  @Test
  void explainsRowsAndTheirAbsence() {
    String why = "/api/why?fact=" + encoded("path(\"a\", \"c\")");
    assertThat(reader.get(why).json().at("/rows/0/derivations").findValuesAsText("rule"))
        .containsExactly("direct");
    assertThat(reader.get(why + "&all").json().at("/rows/0/derivations")).hasSize(2);
    assertThat(reader.get(why + "&as=count").json()).isEqualTo(parse("{\"value\":3}"));
    assertThat(reader.get(why + "&as=cost&weight=edge.length").json().get("value").asDouble())
        .isEqualTo(2.5);
    assertThat(reader.get(why + "&as=polynomial").json().findValuesAsText("coefficient"))
        .containsExactlyInAnyOrder("1", "2");

    JsonNode cut = reader.get(why + "&all&limit=2").json();
    assertThat(cut.get("rows")).hasSize(2);
    assertThat(cut.findValues("premises")).containsExactly(parse("[1]"), parse("[]"));
    assertThat(cut.findValuesAsText("cut")).containsExactly("true", "true", "false");

    String absent = "{\"fact\":\"path(\\\"z\\\", \\\"a\\\")\"";
    JsonNode whyNot = reader.post("/api/why-not", absent + "}").ok().json();
    assertThat(whyNot.at("/obstacles/0/cause").asText()).isEqualTo("rejected");
    assertThat(reader.post("/api/why", absent + ",\"absent\":true}").json()).isEqualTo(whyNot);
    assertThat(reader.post("/api/why", absent + "}").error()).startsWith("there is no row");
  }

  @Test
  void listsConflictsByStatus() {
    assertThat(reader.get("/api/conflicts?status=open").lines())
        .singleElement()
        .extracting(conflict -> conflict.findValuesAsText("outcome"))
        .isEqualTo(List.of("tied", "tied"));
    assertThat(body("/api/conflicts?status=stale"))
        .isEqualTo(
            "{\"relation\":\"path\",\"status\":\"stale\",\"key\":{\"a\":\"z\"},\"sides\":[],"
                + "\"decision\":{\"verdict\":\"reject\",\"row\":\"path(\\\"z\\\", _)\",\"author\":null,"
                + "\"time\":null,\"reason\":null,\"place\":\"main.dl:11\",\"withdrawable\":false}}\n");
  }

  @Test
  void conflictsAreNarrowedByRelationAndByValue() {
    assertThat(body("/api/conflicts?relation=PATH")).isEqualTo(body("/api/conflicts?status=stale"));
    assertThat(body("/api/conflicts?relation=next&search=A+c"))
        .isEqualTo(body("/api/conflicts?status=open"));
    assertThat(body("/api/conflicts?search=z&format=csv").lines().skip(1))
        .containsExactly("stale,rejected,\"path(\"\"z\"\", _)\",\"\",,,,");
    assertThat(
            reader
                .get("/api/relations/path?search=reject")
                .json()
                .at("/definition/0/decision/row")
                .asText())
        .isEqualTo("path(\"z\", _)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          relations/edges/rows                     | 404 | unknown relation `edges`
          relations/edge/rows?limt=1               | 400 | unknown parameter `limt`
          relations/edge/rows?limit=0              | 400 | `limit` must be a whole number from 1 to 10000
          relations/edge/rows?limit=1&limit=2      | 400 | `limit` is given more than once
          relations/edge/rows?certain=yes          | 400 | `certain` must be one of true, false
          relations/edge/rows?sort=c               | 400 | `edge` has no column `c`
          relations/edge/rows?search=%00           | 400 | U+0000
          relations/edge/rows?limit=1&after=7      | 400 | `after` must be the `Consort-Next` header
          relations/edge/rows?limit=1&after=1.KDEp | 400 | the position does not fit the columns of `edge`
          relations/edge/rows?limit=1&after=1.~0   | 410 | too old
          relations/edge/rows?is.c=1               | 400 | unknown parameter `is.c`
          relations/edge/rows?is.length=x          | 400 | does not fit column `length`
          relations/edge/rows?format=csv&limit=1   | 400 | `format` takes no `limit`
          query?sql=DELETE+FROM+edge               | 400 | a query only reads
          why                                      | 400 | `fact` is missing
          why?fact=note(_)&as=price                | 400 | `as` must be one of polynomial
          why?fact=note(_)&weight=edge.length      | 400 | `weight` needs `as`
          """)
  void refusesBadRequestsByName(String path, int status, String message) {
    Reply reply = reader.get("/api/" + path);
    assertThat(reply.error()).contains(message);
    assertThat(reply.status()).isEqualTo(status);
  }

  @Test
  void thePageNeedsNoTokenAndServesOnlyItsOwnFiles() {
    Client stranger = reader.withToken(null);
    assertThat(stranger.get("/").ok().body()).contains("<title>Consort</title>");
    assertThat(stranger.get("/page/PageEndpoints.class").status()).isEqualTo(404);
    assertThat(stranger.get("/page/missing.js").status()).isEqualTo(404);
    assertThat(stranger.get("/api/relations").status()).isEqualTo(401);
  }

  private static String header(Reply reply, String name) {
    return reply.ok().headers().firstValue(name).orElseThrow();
  }

  private static String body(String path) {
    return reader.get(path).ok().body();
  }

  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
