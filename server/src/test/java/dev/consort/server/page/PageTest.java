package dev.consort.server.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.consort.project.Change;
import dev.consort.server.Served;
import dev.consort.testing.Firefox;
import dev.consort.testing.PostgresCluster;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The main tasks, from start to end. */
class PageTest extends BrowserTest {
  private static final String RULES =
      """
      source alice_saw(species: text, hands: text) from "alice.csv" by alice.
      source bob_saw(species: text, hands: text) from "bob.csv" by bob.
      relation guide(species: text, hands: text).
      [alices] guide(S, C) :- alice_saw(S, C).
      [bobs]   guide(S, C) :- bob_saw(S, C).
      key guide(species).

      source odd(t: text, i: int, d: decimal(30,2), f: float, b: bool, day: date, at: timestamp).
      source counter(n: int).
      relation even(n: int).
      even(N) :- counter(N), N % 2 = 0.
      relation fixed(n: int).
      fixed(1).
      """;

  @Test
  void aCuratorWorksOnTheEmbeddedEngine() throws IOException {
    curate(chromium.browser(), "");
  }

  @Test
  void aCuratorWorksOnPostgres() throws IOException {
    String url = PostgresCluster.shared().url("postgres");
    curate(chromium.browser(), "database = '" + url + "'\nschema = 'page'");
  }

  @Test
  void aCuratorWorksInFirefoxOnTheEngineInMemory() throws IOException {
    try (Browser firefox = Firefox.start(chromium.playwright())) {
      curate(firefox, MEMORY);
    }
  }

  private void serveGuide(String settings) {
    serve(
        "consort.toml",
        settings,
        "main.dl",
        RULES,
        "alice.csv",
        "species,hands\nLemur catta,black\nSaguinus midas,golden\n",
        "bob.csv",
        "species,hands\nMandrillus sphinx,blue\nSaguinus midas,red\n");
  }

  /** Traces a bad row, settles a conflict and syncs. */
  private void curate(Browser browser, String settings) throws IOException {
    serveGuide(settings);
    try (Tab tab = new Tab(browser.newContext(), served).signedInAt("lineage")) {
      Locator boxes = tab.page.getByLabel("Lineage graph").locator("a");
      tab.page.getByLabel("Filter").fill("+guide+");
      assertThat(boxes)
          .hasText(patterns("alice_saw2 rows", "bob_saw2 rows", "guide2 rows.*alicebob"));
      assertThat(tab.page.url()).doesNotContain("token");
      boxes.last().click();
      assertThat(tab.card("Definition")).containsText("[bobs]   guide(S, C) :- bob_saw(S, C).");

      tab.page.getByLabel("Search the rows").fill("mandrill");
      assertThat(tab.rows()).hasCount(1);
      tab.rows().click();
      Locator provenance = tab.card("Provenance");
      assertThat(provenance).containsText("[bobs]");
      provenance.locator("a:has-text('bob.csv')").click();
      tab.decide("Reject bob_saw(\"Mandrillus sphinx\", \"blue\")");
      assertThat(provenance).containsText("is rejected");
      assertThat(tab.rows()).hasCount(0);
      assertThat(tab.card("Diff")).containsText("−Mandrillus sphinxblue");

      tab.link("Conflicts 1 open").click();
      assertThat(tab.page.locator(".differs dd")).hasText(patterns("golden", "red"));
      tab.decide("Accept guide(\"Saguinus midas\", \"golden\")");
      assertThat(tab.main()).containsText("No open conflicts");
      assertThat(Files.readAllLines(folder.resolve("curation.dl")))
          .map(line -> line.replaceFirst(" by .*", "."))
          .containsSubsequence(
              "reject bob_saw(\"Mandrillus sphinx\", \"blue\").",
              "accept guide(\"Saguinus midas\", \"golden\").");

      served.write("bob.csv", "species,hands\nHylobates lar,white\nSaguinus midas,red\n");
      tab.link("Plan").click();
      assertThat(tab.page.getByLabel("Plan")).containsText(Pattern.compile("Data~bob_saw.*~guide"));
      tab.button("Sync").click();
      assertThat(tab.main()).containsText("No rows would change");

      tab.link("History").click();
      assertThat(tab.page.getByLabel("Versions").locator("tbody tr").first())
          .containsText(Pattern.compile("sync.*guide\\+1.*\\d m?s"));
      tab.visit("#/conflicts?status=stale");
      tab.decide("Withdraw bob_saw(\"Mandrillus sphinx\", \"blue\")");
      assertThat(tab.main()).containsText("No stale decisions");
    }
  }

  @Test
  void everyValueStaysItselfOnThePageAndInADecision() throws IOException {
    serveGuide(MEMORY);
    String markup = "<img src=//example.invalid/x onerror=alert(1)> \"1.0\" \\ \b\n😀";
    BigDecimal decimal = new BigDecimal("1234567890123456789012345678.10");
    LocalDate day = LocalDate.of(2026, 1, 31);
    LocalDateTime at = day.atTime(1, 2, 3, 4000);
    // JavaScript's numbers cannot tell the first two apart.
    served
        .project()
        .apply(
            Change.insert("odd", markup, 9007199254740992L, decimal, 1e300, true, day, at),
            Change.insert("odd", markup, 9007199254740993L, decimal, 1e300, true, day, at),
            Change.insert("odd", "NaN", Long.MIN_VALUE, null, Double.NaN, null, null, null));
    try (Tab tab = open("lineage")) {
      tab.link("odd").first().click();
      assertThat(tab.rows()).hasCount(3);
      assertThat(tab.rows().nth(1).locator("td").allTextContents())
          .containsExactly(
              markup,
              "9007199254740993",
              decimal.toString(),
              "1.0E300",
              "true",
              "2026-01-31",
              "2026-01-31 01:02:03.000004");
      tab.rows().nth(2).click();
      assertThat(tab.card("Provenance").locator(".asked")).containsText("-9223372036854775808");
      tab.rows().nth(1).click();
      assertThat(tab.card("Provenance").locator(".asked")).containsText("9007199254740993");
      tab.decide("Reject odd");
      assertThat(tab.rows()).hasText(patterns("9007199254740992", "NaN"));
      assertThat(tab.card("Definition")).containsText("onerror");
      assertThat(tab.page.locator("main img, .toasts img")).hasCount(0);
      assertThat(Files.readString(folder.resolve("curation.dl"))).contains("9007199254740993");
      tab.card("Definition").getByText("Withdraw").click();
      tab.confirm();
      assertThat(tab.rows()).hasCount(3);
    }
  }

  @Test
  void aRowOfPostgresTypesOrOfNoColumnsIsExplainedAndRejected() {
    serve(
        "a.dl",
        """
        source rich(n: numeric, r: real, at: timestamptz, span: interval, tags: text[], b: jsonb).
        relation some().
        some() :- rich(_, _, _, _, _, _).
        """);
    BigDecimal price = new BigDecimal("1.50");
    String at = "2026-01-31 12:00+01";
    served
        .project()
        .apply(
            Change.insert("rich", price, 0.1f, at, "1 mon", "{a,\"b c\"}", "null"),
            Change.insert("rich", price, 0.1f, at, "1 mon", "{b}", "{\"unknown\": 1.0}"));
    try (Tab tab = open("relation/some")) {
      tab.rows().click();
      assertThat(tab.card("Provenance").locator("h2")).hasText("Why some()");
      tab.link("Show the row in rich").click();
      assertThat(tab.page.locator("[aria-selected=true]")).containsText("1.50");
      tab.visit("#/relation/rich");
      assertThat(tab.rows()).hasCount(2);
      assertThat(tab.rows().first().locator("td").allTextContents())
          .containsExactly("1.50", "0.1", "2026-01-31 11:00:00+00", "1 mon", "{a,\"b c\"}", "null");
      tab.rows().first().click();
      tab.decide("Reject rich");
      assertThat(tab.rows()).hasText(patterns("\\{\"unknown\": 1.0}"));
    }
  }

  @Test
  void theKeyboardReachesADecisionWhileRowsChangeUnderIt() {
    serveGuide(MEMORY);
    served
        .project()
        .apply(
            IntStream.range(0, 250)
                .mapToObj(n -> Change.insert("counter", n))
                .toArray(Change[]::new));
    try (Tab tab = open("lineage")) {
      assertThat(tab.page.getByLabel("Lineage graph")).containsText("125 rows");
      tab.press("/");
      tab.page.keyboard().type("counter+");
      assertThat(tab.page.getByLabel("Lineage graph").locator("a")).hasCount(2);
      tab.press("Tab", "ArrowRight", "Enter");
      assertThat(tab.rows()).hasCount(100);
      tab.press("/", "ArrowDown", "ArrowDown", "ArrowDown");
      assertThat(tab.focused()).hasText("4");

      served.project().apply(Change.delete("counter", 0), Change.insert("counter", 1000));
      assertThat(tab.card("Diff").locator("tbody tr")).hasText(patterns("−0", "\\+1000"));
      assertThat(tab.rows().first()).hasText("2");
      assertThat(tab.focused()).hasText("4");

      tab.press("Enter");
      assertThat(tab.button("Reject even(4)")).isVisible();
      tab.press("Tab", "Tab", "Tab", "Tab", "Tab", "Enter");
      assertThat(tab.dialog()).containsText("even−1");
      tab.press("Enter");
      assertThat(tab.card("Provenance")).containsText("even(4) is rejected");
      assertThat(tab.rows().nth(1)).hasText("6");
      tab.press("Escape");
      assertThat(tab.card("Provenance")).isHidden();
      tab.press("Tab", "Enter");
      assertThat(tab.rows()).hasCount(24);
      assertThat(tab.rows().last()).hasText("1000");
    }
  }

  @Test
  void aReaderSignsInByTheFormAndIsOfferedNoWriting() {
    serveGuide(MEMORY);
    try (Tab tab = new Tab(chromium.browser().newContext(), served)) {
      tab.visit("#/relation/fixed?why=fixed(1)");
      tab.page.getByLabel("Token").fill("mistyped");
      tab.press("Enter");
      assertThat(tab.page.locator("[role=alert]")).hasText("the token is wrong");
      tab.tolerate("401");
      tab.page.getByLabel("Token").fill(Served.TOKENS.readOnly());
      tab.press("Enter");
      assertThat(tab.card("Provenance").locator("header button"))
          .hasText(patterns("Shortest proof", "All derivations", "History", "✕"));
      assertThat(tab.card("Provenance")).containsText("This token may only read.");
      tab.link("Plan").click();
      assertThat(tab.page.locator("main button")).hasText(new String[] {"Check again"});

      tab.link("Subscriptions").click();
      tab.button("Try it").click();
      assertThat(tab.card("Result")).containsText("Delivered<severe><alert><headline>River");
      tab.link("Query").click();
      tab.page.getByLabel("SQL").fill("SELECT n + 9007199254740992, '<b>' FROM fixed");
      tab.press("Control+Enter");
      assertThat(tab.main().locator("td")).hasText(patterns("9007199254740993", "<b>"));

      tab.page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
      assertThat(tab.page.locator("body")).hasCSS("background-color", "rgb(15, 19, 23)");
      tab.button("Light / dark").click();
      assertThat(tab.page.locator("body")).hasCSS("background-color", "rgb(245, 246, 247)");
    }
  }

  @Test
  void filtersAndLayoutsHoldOnAwkwardGraphs() {
    serveGuide(MEMORY);
    try (Tab tab = open("lineage")) {
      String picks =
          """
          async () => {
            const { select } = await import("./page/data/selection.js");
            const relations = Object.entries({ "p.a": [], b: ["p.a", "c"], c: ["b"], cd: ["c"], e: [] })
              .map(([name, reads]) => ({ name, reads }));
            return ["C", "+c", "1+c", "c+", "p.a+1", "c* e", "d", "(", ""]
              .map((filter) => select(relations, filter).map(({ name }) => name).join(" ")).join("|");
          }""";
      assertThat(tab.page.evaluate(picks))
          .isEqualTo("c|p.a b c|b c|b c cd|p.a b|c cd e|cd||p.a b c cd e");
      String faults =
          """
          async () => {
            const { layOut } = await import("./page/graph/layout.js");
            let seed = 1;
            const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
            const boxes = Array.from({ length: 200 }, () => ({ width: 50 + below(99), height: 20 + below(60) }));
            const edges = Array.from({ length: 300 }, () => ({ from: boxes[below(200)], to: boxes[below(200)] }));
            layOut(boxes, edges, 10);
            const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
            return [
              boxes.filter((a) => !(a.y >= 0) || boxes.some((b) => a !== b && meet(a, b))).length,
              edges.filter(({ from, to, isBack }) => Boolean(isBack) === from.x < to.x).length,
            ].join();
          }""";
      assertThat(tab.page.evaluate(faults))
          .as("overlaps, and edges the wrong way")
          .isEqualTo("0,0");
    }
  }
}
