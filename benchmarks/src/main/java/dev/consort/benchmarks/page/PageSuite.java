package dev.consort.benchmarks.page;

import com.microsoft.playwright.Page;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Project;
import dev.consort.server.Server;
import dev.consort.server.ServerOptions;
import dev.consort.server.http.Tokens;
import dev.consort.testing.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times a user's steps in Chromium, from the action until its result has been painted. */
@Command(name = "page", description = "The web page, on 1.9 million rows and on 500 relations.")
public final class PageSuite implements Callable<Integer> {
  private static final int RELATIONS = 500;
  private static final int LAYER = 50;
  private static final String PAINTED =
      """
      async () => {
        const frame = () => new Promise(requestAnimationFrame);
        await new Promise((resume) => setTimeout(resume));
        do await frame(); while (!document.querySelector("h1") || document.querySelector("[aria-busy]"));
        await frame();
      }""";

  @Option(names = "--runs", description = "Of each step, after one to warm up. Default: 5.")
  int runs = 5;

  @Override
  public Integer call() throws IOException {
    System.out.println("| step | first, ms | median, ms |\n|---|--:|--:|");
    try (Chromium chromium = Chromium.start();
        Scratch genes = Scratch.ofExample("genes");
        Scratch wide = Scratch.empty()) {
      serve(chromium, genes, this::manyRows);
      Files.writeString(wide.path().resolve("main.dl"), layeredRules());
      serve(chromium, wide, this::manyRelations);
    }
    return 0;
  }

  private void manyRows(Page page) {
    String rows = "relation/annotated";
    time(page, "open 1.9 million rows, with definition and diff", "history", going(rows));
    time(page, "turn the page", rows, "document.querySelector('[data-key=Next]').click()");
    time(page, "search them", rows, going(rows + "?search=go:00081"));
    time(page, "sort them by another column", rows, going(rows + "?sort=-term"));
    // Another row each time, since the page keeps its last answer.
    String another = "window.chosen = ((window.chosen ?? 0) + 17) % 100";
    time(
        page,
        "explain a row",
        rows,
        "document.querySelectorAll('.rows tbody tr')[" + another + "].click()");
  }

  private void manyRelations(Page page) {
    report(
        "load the page with the lineage of 500 relations",
        () -> {},
        () -> {
          page.reload();
          page.evaluate(PAINTED);
        });
    time(page, "return to that lineage", "query", going("lineage"));
    time(page, "filter it", "lineage", going("lineage?filter=%2Br250%2B"));
    time(page, "open one of them", "lineage", going("relation/r250"));
  }

  private void time(Page page, String step, String from, String action) {
    report(step, () -> act(page, going(from)), () -> act(page, action));
  }

  private void report(String step, Timing.Work preparation, Timing.Work work) {
    try {
      double first = Timing.medianMillis(1, preparation, work);
      double median = Timing.medianMillis(runs, preparation, work);
      System.out.printf(Locale.ROOT, "| %s | %.0f | %.0f |%n", step, first, median);
    } catch (Exception failure) {
      throw new IllegalStateException("could not " + step, failure);
    }
  }

  private static void act(Page page, String action) {
    Object complaint =
        page.evaluate(
            "async () => { %s; await (%s)(); return document.querySelector('.problems')?.textContent; }"
                .formatted(action, PAINTED));
    if (complaint != null) {
      throw new IllegalStateException(complaint.toString());
    }
  }

  private static String going(String route) {
    return "location.hash = '#/" + route + "'";
  }

  private static void serve(Chromium chromium, Scratch folder, Consumer<Page> steps) {
    Tokens tokens = new Tokens(Tokens.fresh(), Tokens.fresh());
    try (Project project = Project.open(folder.path())) {
      project.sync();
      try (Server server = Server.start(project, ServerOptions.of(tokens));
          Page page = chromium.browser().newPage()) {
        page.navigate(server.address() + "#token=" + tokens.full());
        page.evaluate(PAINTED);
        steps.accept(page);
      }
    }
  }

  /** Each relation reads one near it in the layer before, and one in any earlier layer. */
  private static String layeredRules() {
    Random random = new Random(1);
    StringBuilder rules = new StringBuilder();
    for (int index = 0; index < RELATIONS; index++) {
      int layerStart = index / LAYER * LAYER;
      if (layerStart == 0) {
        rules.append("source r%d(n: int) by peer%d.\n".formatted(index, index / 10));
      } else {
        int near = Math.min(layerStart - 1, index - LAYER + random.nextInt(3));
        rules.append("relation r%d(n: int).\n".formatted(index));
        rules.append(
            "r%d(N) :- r%d(N), r%d(N).\n".formatted(index, near, random.nextInt(layerStart)));
      }
    }
    return rules.toString();
  }
}
