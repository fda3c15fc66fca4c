package dev.consort.server.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.consort.project.Change;
import dev.consort.server.watching.Watcher;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The page never passes old rows off as new, and never does what was not on the screen. */
class PageFreshnessTest extends BrowserTest {
  private static final String SOURCE = "source n(x: int, y: int) from \"n.csv\".";

  @Test
  void rowsThatAreBehindSaySoUntilTheCauseIsGone() throws Exception {
    String view = "CREATE VIEW ratio AS SELECT x / y AS r FROM n;";
    serve("a.dl", SOURCE, "n.csv", "x,y\n4,2\n", "v.sql", view);
    try (Watcher watcher = new Watcher(served::project, report -> {}, failure -> {});
        Tab tab = open("relation/ratio")) {
      watcher.start(true, null);
      Locator state = tab.page.locator(".connection");
      Locator notices = tab.page.getByLabel("Notices");
      assertThat(state).hasText("Live · version 1");

      served.write("n.csv", "x,y\n4,2\nsix,2\n");
      assertThat(notices).containsText(Pattern.compile("rows are behind.*n.csv:3.*six"));
      assertThat(state).containsText("Behind");

      served.write("n.csv", "x,y\n4,2\n6,0\n");
      assertThat(notices).containsText(Pattern.compile("behind: ratio.*division by zero"));
      assertThat(tab.main()).containsText("stalledas of version 1");

      served.write("n.csv", "x,y\n4,2\n6,2\n");
      served.write("v.sql", "CREATE VIEW ratio AS SELECT nothing FROM n;");
      assertThat(notices).containsText(Pattern.compile("saved file has an error.*v.sql:1"));

      served.write("v.sql", view);
      assertThat(state).containsText("Live");
      assertThat(notices).isEmpty();
      assertThat(tab.rows()).hasText(patterns("2", "3"));
    }
  }

  @Test
  void syncDoesThePlanOnScreenWhichShowsTheUsersOwnText() {
    String kept = "CREATE VIEW kept AS SELECT x FROM n;\n";
    String pair = "CREATE VIEW pair AS\nSELECT x AS %s, y AS %s\nFROM n;\n";
    serve("a.dl", SOURCE, "n.csv", "x,y\n4,2\n", "v.sql", kept + pair.formatted("a", "b"));
    served.write("v.sql", kept + pair.formatted("b", "a"));
    try (Tab tab = open("plan")) {
      Locator edits = tab.page.locator(".edit > :is(.deleted, .inserted)");
      var swap = patterns("−SELECT x AS a, y AS b", "\\+SELECT x AS b, y AS a");
      assertThat(edits).hasText(swap);
      assertThat(tab.page.locator(".connection")).hasText("Not synced · version 1");

      served.write("v.sql", pair.formatted("b", "a"));
      tab.tolerate("409");
      tab.button("Sync").click();
      assertThat(tab.toast()).containsText("the plan has changed");
      assertThat(tab.main()).containsText("1 to remove");
      assertThat(served.project().version()).isEqualTo(1);

      served.write("v.sql", kept + pair.formatted("b", "a"));
      tab.button("Check again").click();
      assertThat(tab.main()).containsText("0 to remove");
      assertThat(tab.toast()).hasCount(0);
      tab.button("Sync").click();
      tab.link("History").click();
      assertThat(tab.page.getByLabel("Versions")).containsText("edited pair");
      tab.page.getByLabel("Versions").locator("a").first().click();
      assertThat(edits).hasText(swap);
    }
  }

  @Test
  void timeThatWasLostIsNotShownAsAGain() {
    serve("a.dl", "source n(x: int).");
    String history = served.client().get("/api/history").body();
    String slower = history.replaceAll("\"saved_ms\":-?\\d+", "\"saved_ms\":-5");
    try (Tab tab = open("lineage")) {
      tab.page.route(
          "**/history?*", route -> route.fulfill(new Route.FulfillOptions().setBody(slower)));
      tab.link("History").click();
      assertThat(tab.page.locator(".tile strong").first()).hasText("−5 ms");
      assertThat(tab.page.locator(".tile strong").first()).hasCSS("color", "rgb(185, 40, 30)");
    }
  }

  @Test
  void thePageRecoversFromARestart() {
    serve("a.dl", "source n(x: int).");
    try (Tab tab = open("relation/n")) {
      tab.tolerate("net::ERR_");
      tab.tolerate("503");
      assertThat(tab.page.locator(".connection")).containsText("Live");
      served.restartInPlace(
          () -> assertThat(tab.page.locator(".connection")).containsText("Reconnecting"));
      served.project().apply(Change.insert("n", 7));
      assertThat(tab.rows()).hasText("7");
      assertThat(tab.page.locator(".connection")).hasText("Live · version 2");
    }
  }

  @Test
  void aQueryIsCancelledKeptInTheAddressAndNamesItsVersion() {
    serve("a.dl", "source n(x: int).");
    served.project().apply(Change.insert("n", 0));
    try (Tab tab = open("query")) {
      tab.page
          .getByLabel("SQL")
          .fill(
              "WITH g AS (SELECT i FROM generate_series(1, 3000) i)"
                  + " SELECT count(*) FROM g a, g b, g c, g d WHERE a.i + b.i <> c.i * d.i");
      tab.button("Run").click();
      var dropped = new AtomicBoolean();
      tab.page.onRequestFailed(request -> dropped.set(request.url().endsWith("/query")));
      tab.button("Cancel").click();
      assertThat(tab.main()).containsText("Cancelled");
      tab.page.waitForCondition(dropped::get);

      tab.page.getByLabel("SQL").fill("SELECT i FROM n, generate_series(1, 1500) i");
      tab.button("Run").click();
      assertThat(tab.main()).containsText("The first 1,000 rowsof version 2");
      tab.page.reload();
      assertThat(tab.main()).containsText("The first 1,000 rowsof version 2");
      served.project().apply(Change.insert("n", 1));
      assertThat(tab.main()).containsText("of version 2now 3");
      Download file = tab.download("the whole answer", "CSV");
      assertThat(file.suggestedFilename()).isEqualTo("query-v2.csv");
      assertThat(file.path()).content().hasLineCount(1 + 1500);
    }
  }
}
