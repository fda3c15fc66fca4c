package dev.consort.cli.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.cli.Checkout;
import dev.consort.cli.Run;
import dev.consort.cli.docs.Page;
import dev.consort.project.Project;
import dev.consort.project.WriteOptions;
import dev.consort.server.watching.StallLog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands beside a stall, on the project of {@code docs/freshness.md}. */
class StatusCommandTest {
  private static final String TIME = "\\d{4}-\\d\\d-\\d\\dT[\\d:]+Z";

  @TempDir Path folder;

  @Test
  void theCommandsAndTheLogTellOfAStallAsThePageShows() throws Exception {
    String page = Files.readString(Checkout.ROOT.resolve("docs/freshness.md"));
    Files.writeString(folder.resolve("consort.toml"), "database = 'memory'");
    new Page(folder).run(page);
    page = page.replaceAll(TIME, "TIME");
    List<String> log = new ArrayList<>();
    follow(log);

    Run status = Run.in(folder, "status");
    assertThat(status.failed()).contains("division by zero", "shop.dl:4", "from sale(2, 50, 0)");
    assertThat(status.out()).startsWith("version 2: stalled").doesNotContain("waiting");
    assertThat(page)
        .contains(
            status.out().substring(status.out().indexOf("stalled  at")).replaceAll(TIME, "TIME"));
    Run json = Run.in(folder, "status", "--json");
    assertThat(json.exit()).isOne();
    assertThat(json.out())
        .contains(
            "\"status\":\"stalled\"", "\"name\":\"dear\",\"version\":1", "\"waits_for\":\"price\"");

    String warning = "warning: `dear` is stalled at version 1: it waits for `price`\n";
    assertThat(Run.in(folder, "show", "dear", "--format", "csv"))
        .isEqualTo(new Run(0, "id\n1\n", warning));
    assertThat(Run.in(folder, "query", "TABLE dear", "--format", "csv"))
        .isEqualTo(new Run(0, "id\n1\n", warning));
    assertThat(Run.in(folder, "show", "sale").err()).isEmpty();
    assertThat(Run.in(folder, "verify").err()).contains(warning);
    assertThat(Run.in(folder, "why", "dear(1)").failed())
        .contains("cannot be explained, because `price` is stalled at version 1");
    assertThat(Run.in(folder, "refresh").failed()).contains("from sale(2, 50, 0)");

    Files.writeString(folder.resolve("sale.csv"), "id,amount,items\n2,50,1\n");
    follow(log);
    assertThat(Run.in(folder, "status").succeeded()).startsWith("version 3: ok");
    assertThat(page).contains(String.join("\n", new LinkedHashSet<>(log)));
  }

  @Test
  void itNamesTheFilesThatWaitForASync() throws Exception {
    Files.writeString(folder.resolve("consort.toml"), "database = 'memory'");
    Files.writeString(folder.resolve("a.dl"), "source n(x: int) from \"*.csv\".");
    for (String name : List.of("edited.csv", "removed.csv", "touched.csv", "b.dl")) {
      Files.writeString(folder.resolve(name), name.endsWith(".dl") ? "" : "x\n1\n");
    }
    assertThat(Run.in(folder, "status").succeeded())
        .startsWith("never synced")
        .endsWith("sync: a.dl, b.dl\n");
    Run.in(folder, "sync").succeeded();
    assertThat(Run.in(folder, "status").succeeded()).doesNotContain("waiting");

    Files.writeString(folder.resolve("consort.toml"), "database = 'memory'\nname = 'other'");
    assertThat(Run.in(folder, "status").succeeded()).endsWith("sync: consort.toml\n");
    Files.writeString(folder.resolve("edited.csv"), "x\n2\n");
    Files.writeString(folder.resolve("touched.csv"), "x\n1\n");
    Files.move(folder.resolve("removed.csv"), folder.resolve("added.csv"));
    Files.delete(folder.resolve("b.dl"));
    assertThat(Run.in(folder, "status").succeeded())
        .endsWith("sync: added.csv, b.dl, edited.csv, removed.csv\n");
  }

  private void follow(List<String> log) {
    try (Project project = Project.open(folder)) {
      project.following().look();
      project
          .following()
          .health()
          .listen(new StallLog((line, problems) -> log.add(line.replaceAll(TIME, "TIME"))));
      project.following().refresh(source -> true, WriteOptions.DEFAULT);
    }
  }
}
