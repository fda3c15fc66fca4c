package dev.consort.benchmarks.edits;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.WriteOptions;
import java.util.List;
import java.util.stream.IntStream;

/** Plans a program of 1,000 rules that all read the same two sources, with one of them edited. */
final class ManyRules {
  private static final int RULES = 1000;
  private static final double LIMIT_MILLIS = 1000;

  private ManyRules() {}

  static RatioTable measure(Site.Source sites, int runs) throws Exception {
    RatioTable table = new RatioTable("Planning 1,000 rules, one edited");
    for (int relations : List.of(250, 1)) {
      try (Site site = sites.in(Scratch.empty())) {
        site.write("rules.dl", text(relations));
        site.sync(Strategy.AUTO);
        site.write("rules.dl", text(relations).replace("C = 500,", "C = 500, A < 7,"));
        Timing.Work plan = () -> site.project().plan(WriteOptions.DEFAULT);
        String work = relations == 1 ? "one relation" : relations + " relations";
        table.add(work + ", first plan", Timing.millis(plan), "the limit", LIMIT_MILLIS);
        table.add(
            work + ", later plans",
            Timing.medianMillis(runs, () -> {}, plan),
            "the limit",
            LIMIT_MILLIS);
      }
    }
    return table;
  }

  private static String text(int relations) {
    StringBuilder text =
        new StringBuilder("source e(a: int, b: int).\nsource f(b: int, c: int).\n");
    IntStream.range(0, relations)
        .forEach(relation -> text.append("relation r" + relation + "(a: int, b: int).\n"));
    IntStream.range(0, RULES)
        .forEach(
            rule ->
                text.append(
                    "r%d(A, B) :- e(A, B), C = %d, f(B, C).\n".formatted(rule % relations, rule)));
    return text.toString();
  }
}
