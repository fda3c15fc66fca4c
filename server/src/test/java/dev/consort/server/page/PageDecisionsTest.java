package dev.consort.server.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.BoundingBox;
import dev.consort.project.Change;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Settling conflicts, alone or not, and taking that back. */
class PageDecisionsTest extends BrowserTest {
  private static final String RULES =
      """
      source a(k: int, v: text) from "a.csv" by alice.
      source b(k: int, v: text) from "b.csv" by bob.
      relation both(k: int, v: text).
      both(K, V) :- a(K, V).
      both(K, V) :- b(K, V).
      key both(k).
      """;

  @Test
  void ofTwoPeopleWhoDecideAtOnceTheSecondIsToldAndMayThenReplaceTheFirst() {
    serveConflicts(1);
    try (Tab ada = open("conflicts");
        Tab ben = open("conflicts")) {
      ada.button("Accept both(0, \"a0\")").click();
      ben.button("Accept both(0, \"b0\")").click();
      assertThat(ada.dialog().getByLabel("What goes with it")).containsText("both+1");
      assertThat(ben.dialog().getByLabel("What goes with it")).containsText("both+1");
      assertThat(served.project().version()).isEqualTo(1);
      ada.dialog().getByLabel("Reason").fill("plate <4>");
      ada.dialog().getByLabel("Your name").fill("ada");
      ada.confirm();
      assertThat(ada.toast()).containsText("both+1");

      ben.tolerate("409");
      ben.dialog().locator(".primary").click();
      assertThat(ben.dialog().locator("[role=alert]")).isVisible();
      assertThat(ben.dialog())
          .containsText("This withdraws:accept both(0, \"a0\")“plate <4>” · ada");
      assertThat(rowsOfBoth()).containsExactly(List.of(0L, "a0"));
      ben.confirm();
      assertThat(rowsOfBoth()).containsExactly(List.of(0L, "b0"));

      ada.link("Settled").click();
      ada.decide("Accept both(0, \"a0\")");
      assertThat(rowsOfBoth()).containsExactly(List.of(0L, "a0"));
    }
  }

  @Test
  void conflictsAreFilteredTakenAwayAndSettledManyAtOnce() throws IOException {
    serveConflicts(30);
    try (Tab tab = open("conflicts")) {
      tab.page.getByLabel("Choose both(0, \"a0\")").check();
      tab.button("Next").click();
      tab.page.getByLabel("Choose both(29, \"b29\")").check();
      tab.page.getByLabel("Choose both(29, \"a29\")").check();
      tab.decide("Accept the chosen");
      assertThat(rowsOfBoth()).containsExactly(List.of(0L, "a0"), List.of(29L, "a29"));

      tab.page.getByLabel("Search the conflicts").fill("b1");
      assertThat(tab.main()).containsText("11 matching open conflicts");
      assertThat(Files.readAllLines(tab.download("the conflicts", "CSV").path()))
          .hasSize(1 + 22)
          .anyMatch(line -> line.contains("both(19, \"\"a19\"\")"));
      tab.button("Settle all").click();
      tab.decide("For bob");
      assertThat(tab.main()).containsText("No matching open conflicts");
      assertThat(rowsOfBoth()).hasSize(13).contains(List.of(1L, "b1"), List.of(19L, "b19"));

      tab.visit("#/conflicts?page=2");
      assertThat(tab.page.locator("article")).hasCount(17);
    }
  }

  @Test
  void everySideAndEveryDecisionCanBeReached() {
    String rejections = lines(600, "reject a(%d, _).").replace("reject a(0, _).\n", "");
    serve(
        "a.dl",
        RULES + "reject b(7, \"x\").",
        "curation.dl",
        rejections,
        "a.csv",
        "k,v\n" + lines(30, "0,a%d"),
        "b.csv",
        "k,v\n");
    try (Tab tab = open("conflicts")) {
      tab.button("Show 18 more rows").click();
      assertThat(tab.page.locator(".side")).hasCount(30);
      assertThat(tab.main().evaluate("main => main.scrollWidth - main.clientWidth")).isEqualTo(0);

      tab.visit("#/conflicts?status=stale&relation=b");
      assertThat(tab.page.locator("article")).containsText("To withdraw it, edit a.dl:7");

      tab.visit("#/relation/a?statements=6");
      assertThat(tab.card("Definition")).containsText("501–600 of 600 statements");
      tab.page.getByLabel("Search the statements").fill("(599");
      assertThat(tab.page.locator(".statement")).hasCount(1);
      tab.decide("Withdraw a(599, _)");
      assertThat(tab.card("Definition")).containsText("No statement matches");
    }
  }

  @Test
  void aVersionIsOpenedTaggedBrowsedComparedAndUndone() {
    serve("a.dl", "source n(x: int).\n" + lines(8, "relation r%1$d(x: int). r%1$d(X) :- n(X)."));
    IntStream.range(0, 51).forEach(x -> served.project().apply(Change.insert("n", x)));
    try (Tab tab = open("history")) {
      tab.button("Next").click();
      tab.page.reload();
      assertThat(tab.main()).containsText("51–52 of 52 versions");
      tab.link("and 3 more").click();
      assertThat(tab.page.getByLabel("Changed relations").locator("a")).hasCount(9);
      tab.page.getByLabel("Changed relations").getByText("r7").click();
      assertThat(tab.card("Diff")).containsText(Pattern.compile("^r7.*\\+0"));

      tab.button("Tag").click();
      tab.press("v", "1");
      tab.confirm();
      assertThat(tab.button("Remove the tag v1")).isVisible();
      tab.link("Browse it").click();
      assertThat(tab.page.getByLabel("Notices")).containsText("This is version 2, as it was");
      tab.page.getByLabel("Lineage graph").getByText("r7").click();
      tab.rows().click();
      assertThat(tab.card("Provenance")).containsText("A past version cannot be changed");
      tab.link("Back to the latest").click();
      assertThat(tab.rows()).hasCount(51);

      tab.visit("#/version/4?from=v1");
      assertThat(tab.card("Diff").locator("tbody tr")).hasText(patterns("\\+1", "\\+2"));
      tab.visit("#/version/2");
      tab.button("Undo").click();
      assertThat(tab.dialog()).containsText("r7−1");
      tab.confirm();
      tab.visit("#/relation/r7?why=r7(0)&history=true");
      assertThat(tab.rows()).hasCount(50);
      assertThat(tab.page.getByLabel("History of the row").locator("tbody tr")).hasCount(2);
    }
  }

  @Test
  void onAPhoneAllFitsAndADoubleTapOnlyExplains() {
    serveConflicts(1);
    var phone = new Browser.NewContextOptions().setViewportSize(390, 740).setHasTouch(true);
    try (Tab tab = new Tab(chromium.browser().newContext(phone), served).signedInAt("lineage")) {
      assertThat(tab.page.locator(".lineage-box").first()).isInViewport();
      tab.button("Menu").tap();
      tab.link("Conflicts").tap();
      assertThat(tab.button("Reject both(0, \"a0\")")).isInViewport();
      assertThat(tab.button("Reject both(0, \"b0\")")).isInViewport();

      // Whatever the layout, the worst case is that Reject comes to lie under the finger.
      tab.visit("#/relation/a");
      tab.rows().tap();
      Locator reject = tab.button("Reject a(0, \"a0\")");
      reject.waitFor();
      BoundingBox box = reject.boundingBox();
      tab.page.evaluate(
          """
          ([x, y]) => {
            const cover = document.body.appendChild(document.createElement("button"));
            cover.style.cssText = "position: fixed; inset: 0";
            cover.onclick = () => cover.remove();
            const tap = () => document.elementFromPoint(x, y).dispatchEvent(
              new MouseEvent("click", { bubbles: true, detail: 1, clientX: x, clientY: y }));
            tap();
            tap();
          }""",
          List.of(box.x + 9, box.y + 9));
      assertThat(tab.dialog()).hasCount(0);
      assertThat(served.project().version()).isEqualTo(1);
    }
  }

  private void serveConflicts(int count) {
    serve(
        "a.dl", RULES,
        "a.csv", "k,v\n" + lines(count, "%1$d,a%1$d"),
        "b.csv", "k,v\n" + lines(count, "%1$d,b%1$d"));
  }

  private static String lines(int count, String format) {
    return IntStream.range(0, count)
        .mapToObj(number -> format.formatted(number) + "\n")
        .collect(Collectors.joining());
  }

  private List<List<Object>> rowsOfBoth() {
    try (var snapshot = served.project().snapshot()) {
      return snapshot.rows("both");
    }
  }
}
