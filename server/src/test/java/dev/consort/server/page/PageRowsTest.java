package dev.consort.server.page;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import dev.consort.formats.Input;
import dev.consort.formats.ReadOptions;
import dev.consort.formats.RecordReader;
import dev.consort.formats.Records;
import dev.consort.project.Change;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Finding rows, taking them away, and keeping one's place among them. */
class PageRowsTest extends BrowserTest {
  @Test
  void rowsAreFilteredCopiedAndDownloaded() throws IOException {
    String essay = "A long remark. ".repeat(60) + "The end.";
    serve("a.dl", "source note(gene: int, score: float, remark: text).");
    served
        .project()
        .apply(
            Change.insert("note", 672, 12.0, "=1+1"),
            Change.insert("note", 672, 13.5, null),
            Change.insert("note", 6720, 1.0, essay));
    try (Tab tab = open("relation/note")) {
      tab.card("Rows").getByLabel("Read remark in full").click();
      assertThat(tab.dialog().locator("code")).hasText(essay);
      tab.press("Escape");
      tab.page.getByLabel("Search the rows").fill("12.0");
      assertThat(tab.rows()).hasText(patterns("^67212.0"));
      tab.page.getByLabel("Search the rows").fill("");

      tab.button("Filter").click();
      tab.dialog().locator("[aria-label=gene]").fill("672");
      tab.confirm();
      assertThat(tab.rows()).hasCount(2);
      String selected =
          "table => { getSelection().selectAllChildren(table); return `${getSelection()}`; }";
      assertThat((String) tab.page.locator("[role=grid]").evaluate(selected))
          .isEqualToIgnoringWhitespace("gene score remark 672 12.0 =1+1 672 13.5");

      String table = "gene,score,remark\n672,12.0,'=1+1\n672,13.5,\n";
      tab.page.context().grantPermissions(List.of("clipboard-read", "clipboard-write"));
      tab.button("Export the rows").click();
      tab.button("Copy").click();
      assertThat(tab.toast()).containsText("Copied 2 rows.An apostrophe was put before 1 text");
      assertThat(tab.page.evaluate("navigator.clipboard.readText()"))
          .isEqualTo(table.replace(',', '\t'));
      assertThat(Files.readString(tab.download("the rows", "CSV").path()))
          .isEqualTo("\ufeff" + table);
      Download workbook = tab.download("the rows", "xlsx");
      workbook.saveAs(folder.resolve(workbook.suggestedFilename()));
      try (RecordReader sheet =
          Records.openAll(
              Input.file(folder.resolve("note-v2.xlsx")), ReadOptions.DEFAULT, List.of())) {
        assertThat(sheet.columns()).containsExactly("gene", "score", "remark");
        assertThat(sheet.next()).containsExactly("672", "12", "=1+1");
      }

      tab.button("Remove gene = 672").click();
      assertThat(tab.rows()).hasCount(3);
      served.project().apply(Change.delete("note", 672, 13.5, null));
      assertThat(tab.card("Diff")).containsText("version 3");
      assertThat(Files.readString(tab.download("the diff", "CSV").path()))
          .isEqualTo("\ufeffweight,gene,score,remark\n-1,672,13.5,\n");
    }
  }

  @Test
  void theAddressKeepsThePageThroughFailuresAndChanges() {
    serve("a.dl", "source n(x: int).", "v.sql", "CREATE VIEW v AS SELECT x, -x AS y FROM n;");
    served.project().apply(numbers(0, 250, 1));
    try (Tab tab = open("relation/v")) {
      Locator place = tab.card("Rows").locator("[role=status]");
      tab.button("Next").click();
      assertThat(place).hasText("101–200 of 250 rows");
      tab.rows().nth(90).click();
      tab.page.reload();
      assertThat(tab.page.locator("[aria-selected=true]")).hasText("190-190");
      assertThat(tab.page.locator("[aria-selected=true]")).isInViewport();

      tab.button("Close").click();
      tab.tolerate("500");
      tab.page.route(
          "**/rows?*", route -> route.fulfill(new Route.FulfillOptions().setStatus(500)));
      tab.button("Next").click();
      assertThat(tab.card("Rows")).containsText("status 500");
      assertThat(place).hasCount(0);
      tab.page.unrouteAll();
      tab.button("Try again").click();
      assertThat(place).hasText("201–250 of 250 rows");
      tab.button("Previous").click();
      assertThat(place).hasText("101–200 of 250 rows");
      tab.page.goBack();
      assertThat(place).hasText("201–250 of 250 rows");

      served.project().apply(numbers(150, 250, -1));
      assertThat(place).hasText("51–150 of 150 rows");
      tab.page.locator("th [data-key=y]").click();
      assertThat(tab.rows().first()).hasText("149-149");
      served.write("v.sql", "CREATE VIEW v AS SELECT x FROM n;");
      served.project().sync();
      assertThat(tab.rows().first()).hasText("0");

      tab.rows().first().click();
      tab.page.getByLabel("Search the rows").fill("149");
      assertThat(tab.rows()).hasCount(1);
      tab.page.goBack();
      assertThat(tab.page.getByLabel("Search the rows")).hasValue("");
    }
  }

  @Test
  void anAbsentRowIsAskedAboutFromTheRelationTheSearchAndTheDiff() {
    serve(
        "a.dl",
        """
        source saw(animal: text, colour: text) from "saw.csv".
        source standard(common: text, species: text) from "names.csv".
        relation guide(species: text, hands: text).
        [seen] guide(S, C) :- saw(A, C), standard(A, S).
        [unseen] exists C: guide(S, C) :- standard(_, S).
        source shop(id: int).
        source closed(id: int).
        relation open(id: int).
        open(S) :- shop(S), !closed(S).
        """,
        "saw.csv",
        "animal,colour\nchimpanzee,black\nsiamang,black\n",
        "names.csv",
        "common,species\nchimpanzee,Pan troglodytes\n");
    served.project().apply(Change.insert("shop", 99));
    served.project().apply(Change.insert("closed", 99));
    try (Tab tab = open("relation/open")) {
      Locator provenance = tab.card("Provenance");
      tab.link("Why not open(99)").click();
      assertThat(provenance).containsText("blocked byclosed(99), which exists");
      provenance.locator("dd a").last().click();
      assertThat(provenance.locator(".asked")).containsText("closed99");

      tab.visit("#/relation/guide?search=Symphalangus+syndactylus");
      tab.button("Ask why it is absent").click();
      tab.dialog().locator("[aria-label=hands]").fill("black");
      tab.confirm();
      assertThat(provenance).containsText("Why not guide(\"Symphalangus syndactylus\", \"black\")");
      assertThat(provenance)
          .containsText("lacksstandard(\"siamang\", \"Symphalangus syndactylus\")");

      tab.visit("#/relation/guide");
      tab.rows().last().click();
      assertThat(provenance.locator("h2"))
          .hasText("Why guide(\"Pan troglodytes\", ?unseen(\"Pan troglodytes\"))");
      tab.link("Show the row in standard").click();
      assertThat(tab.page.locator("h1")).hasText("standard");
      assertThat(tab.page.locator("[aria-selected=true]")).hasText("chimpanzeePan troglodytes");

      tab.button("Why is a row absent?").click();
      tab.dialog().locator("[aria-label=common]").fill("siamang");
      tab.dialog().locator("[aria-label=species]").fill("");
      tab.confirm();
      assertThat(provenance.locator("h2")).hasText("Why not standard(\"siamang\", _)");
      assertThat(tab.button("Accept")).hasCount(0);
    }
  }

  @Test
  void theFinderPrefersTheNameItselfAndANameMayHoldASpace() {
    serve(
        "a.dl", "relation all_big(x: int). relation big(x: int). big(1).",
        "v.sql", "CREATE VIEW \"so big\" AS SELECT x FROM big;");
    try (Tab tab = open("lineage")) {
      tab.page.getByLabel("Find a relation").fill("big");
      tab.press("Enter");
      assertThat(tab.page.locator("h1")).hasText("big");
      tab.link("so big").first().click();
      tab.page.getByLabel("Rows of so big").locator("td").click();
      assertThat(tab.card("Provenance").locator(".row-box strong"))
          .hasText(patterns("^so big", "^big"));
      tab.link("Show lineage").click();
      assertThat(tab.main()).containsText("2 of 3 relations");
      tab.link("Query").click();
      tab.button("Run").click();
      assertThat(tab.page.getByLabel("SQL")).hasValue("SELECT * FROM \"so big\"");
      assertThat(tab.page.locator("td")).hasText("1");
    }
  }

  private static Change[] numbers(int from, int to, int sign) {
    return IntStream.range(from, to)
        .mapToObj(x -> sign > 0 ? Change.insert("n", x) : Change.delete("n", x))
        .toArray(Change[]::new);
  }
}
