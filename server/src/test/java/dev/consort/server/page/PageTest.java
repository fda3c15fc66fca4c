package dev.consort.server.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.ColorScheme;
import dev.consort.project.Change;
import dev.consort.server.Served;
import dev.consort.testing.Chromium;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** People's tasks, done in a browser. Each keeps to relations of its own. */
class PageTest {
  private static final String SIGNED_IN = "#token=" + Served.TOKENS.full();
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

  @TempDir static Path folder;
  private static Chromium chromium;
  private static Served served;

  @BeforeAll
  static void start() {
    chromium = Chromium.start();
    PlaywrightAssertions.setDefaultAssertionTimeout(Tab.PATIENCE_MILLIS);
    served =
        new Served(
            folder,
            Map.of(
                "main.dl", RULES,
                "alice.csv", "species,hands\nLemur catta,black\nSaguinus midas,golden\n",
                "bob.csv", "species,hands\nMandrillus sphinx,blue\nSaguinus midas,red\n"));
  }

  @AfterAll
  static void stop() {
    if (chromium != null) {
      chromium.close();
      served.close();
    }
  }

  @Test
  void aCuratorTracesABadRowSettlesAConflictAndSyncs() throws IOException {
    try (Tab tab = new Tab(chromium, served, SIGNED_IN)) {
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
      tab.button("Reject bob_saw(\"Mandrillus sphinx\", \"blue\")").click();
      assertThat(provenance).containsText("is rejected");
      assertThat(tab.rows()).hasCount(0);
      assertThat(tab.card("Latest diff")).containsText("−Mandrillus sphinxblue");

      tab.link("Conflicts 1 open").click();
      assertThat(tab.page.locator(".differs td")).hasText(patterns("golden", "red"));
      tab.button("Accept guide(\"Saguinus midas\", \"golden\")").click();
      assertThat(tab.page.locator("main")).containsText("No open conflicts");
      assertThat(Files.readAllLines(folder.resolve("curation.dl")))
          .map(line -> line.replaceAll(" by \".*\"", ""))
          .containsSubsequence(
              "reject bob_saw(\"Mandrillus sphinx\", \"blue\").",
              "accept guide(\"Saguinus midas\", \"golden\").");

      served.write("bob.csv", "species,hands\nHylobates lar,white\nSaguinus midas,red\n");
      tab.link("Plan").click();
      assertThat(tab.page.getByLabel("Plan")).containsText(Pattern.compile("Data~bob_saw.*~guide"));
      tab.button("Sync").click();
      assertThat(tab.page.locator("main")).containsText("No rows would change");

      tab.link("History").click();
      assertThat(tab.page.getByLabel("Versions").locator("tbody tr").first())
          .containsText(Pattern.compile("sync.*guide\\+1.*\\d m?s"));
      tab.visit("#/conflicts?status=stale");
      tab.button("Withdraw bob_saw(\"Mandrillus sphinx\", \"blue\")").click();
      assertThat(tab.page.locator("main")).containsText("No stale rejections");
    }
  }

  @Test
  void everyValueStaysItselfOnThePageAndInADecision() throws IOException {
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
    try (Tab tab = new Tab(chromium, served, SIGNED_IN)) {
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
      tab.button("Reject odd").click();
      assertThat(tab.rows()).hasText(patterns("9007199254740992", "NaN"));
      assertThat(tab.card("Definition")).containsText("onerror");
      assertThat(tab.page.locator("main img, .toasts img")).hasCount(0);
      assertThat(Files.readString(folder.resolve("curation.dl"))).contains("9007199254740993");
      tab.card("Definition").getByText("Withdraw").click();
      assertThat(tab.rows()).hasCount(3);
    }
  }

  @Test
  void theKeyboardReachesADecisionWhileRowsChangeUnderIt() {
    served
        .project()
        .apply(
            IntStream.range(0, 250)
                .mapToObj(n -> Change.insert("counter", n))
                .toArray(Change[]::new));
    try (Tab tab = new Tab(chromium, served, SIGNED_IN)) {
      assertThat(tab.page.getByLabel("Lineage graph")).containsText("125 rows");
      tab.press("/");
      tab.page.keyboard().type("counter+");
      assertThat(tab.page.getByLabel("Lineage graph").locator("a")).hasCount(2);
      tab.press("Tab", "ArrowRight", "Enter");
      assertThat(tab.rows()).hasCount(100);
      tab.press("/", "ArrowDown", "ArrowDown", "ArrowDown");
      assertThat(tab.focused()).hasText("4");

      served.project().apply(Change.delete("counter", 0), Change.insert("counter", 1000));
      assertThat(tab.card("Latest diff").locator("tbody tr")).hasText(patterns("−0", "\\+1000"));
      assertThat(tab.rows().first()).hasText("2");
      assertThat(tab.focused()).hasText("4");

      tab.press("Enter");
      assertThat(tab.button("Reject even(4)")).isVisible();
      tab.press("Tab", "Tab", "Tab", "Tab", "Enter");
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
    try (Tab tab = new Tab(chromium, served, "#/relation/fixed?why=fixed(1)")) {
      tab.page.getByLabel("Token").fill("mistyped");
      tab.press("Enter");
      assertThat(tab.page.locator("[role=alert]")).hasText("the token is wrong");
      assertThat(tab.errors.remove(0)).contains("401");
      tab.page.getByLabel("Token").fill(Served.TOKENS.readOnly());
      tab.press("Enter");
      assertThat(tab.card("Provenance").locator("header button"))
          .hasText(patterns("Shortest proof", "All derivations", "✕"));
      tab.link("Plan").click();
      assertThat(tab.page.locator("main button")).hasText("Check again");

      tab.link("Subscriptions").click();
      tab.button("Try it").click();
      assertThat(tab.card("Result")).containsText("Delivered<severe><alert><headline>River");
      tab.link("Query").click();
      tab.page.getByLabel("SQL").fill("SELECT n + 9007199254740992, '<b>' FROM fixed");
      tab.press("Control+Enter");
      assertThat(tab.page.getByLabel("Answer").locator("td"))
          .hasText(patterns("9007199254740993", "<b>"));

      tab.page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
      assertThat(tab.page.locator("body")).hasCSS("background-color", "rgb(15, 19, 23)");
      tab.button("Light / dark").click();
      assertThat(tab.page.locator("body")).hasCSS("background-color", "rgb(245, 246, 247)");
    }
  }

  @Test
  void filtersAndLayoutsHoldOnAwkwardGraphs() {
    try (Tab tab = new Tab(chromium, served, "")) {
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

  private static Pattern[] patterns(String... expressions) {
    return Stream.of(expressions).map(Pattern::compile).toArray(Pattern[]::new);
  }
}
