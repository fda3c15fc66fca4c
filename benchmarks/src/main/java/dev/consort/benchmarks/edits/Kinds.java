package dev.consort.benchmarks.edits;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.WriteOptions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One edit of each kind, on a star of sales and on the gene example. */
final class Kinds {
  private static final int PRODUCTS = 2000;
  private static final int STORES = 200;

  private static final String SOURCES =
      """
      source sale(id: int, month: int, product: int, store: int, quantity: int, amount: decimal(12,2)).
      source refund(id: int, month: int, product: int, store: int, quantity: int, amount: decimal(12,2)).
      source product(id: int, category: int, brand: text).
      source store(id: int, region: text).
      source trading(store: int).
      source featured(category: int, campaign: text).
      """;

  private static final String STAR =
      " FROM sale s JOIN product p ON p.id = s.product JOIN store t ON t.id = s.store";
  private static final String COLUMNS =
      "SELECT s.id, s.product, s.store, s.quantity, s.amount, t.region";
  private static final String LINES = COLUMNS + STAR;
  private static final String TOTALS =
      "SELECT s.month, p.category, t.region, sum(s.amount) AS total";
  private static final String GROUPS = STAR + " GROUP BY s.month, p.category, t.region";

  enum Workload {
    SALES,
    GENES
  }

  /** An edit, and the name of its undoing if that is measured too. */
  private record Edit(String name, String undoing, String before, String after) {}

  private final int runs;
  private final boolean fresh;
  private final RatioTable table;
  private final List<double[]> medians = new ArrayList<>();

  Kinds(int runs, boolean fresh) {
    this.runs = runs;
    this.fresh = fresh;
    this.table = new RatioTable(fresh ? "One edit, as a fresh process" : "One edit, warm");
  }

  RatioTable measure(Site.Source sites, List<Workload> workloads, int rows) throws Exception {
    if (workloads.contains(Workload.SALES)) {
      try (Site site = sites.in(Scratch.empty())) {
        loadSales(site, rows);
        measure(site, "views.sql", "sales", ofSales());
      }
    }
    if (workloads.contains(Workload.GENES)) {
      try (Site site = sites.in(Scratch.ofExample("genes"))) {
        measure(site, "genes.dl", "genes", ofGenes(site.read("genes.dl")));
      }
    }
    medians.sort(Comparator.comparingDouble(times -> times[1] / times[0]));
    double[] middle = medians.get((medians.size() - 1) / 2);
    return table.add("the median edit", middle[0], "`recompute`", middle[1]);
  }

  private static List<Edit> ofSales() {
    String some = LINES + " WHERE s.quantity <= 95";
    return List.of(
        view("add a condition", "drop it", LINES, LINES + " WHERE s.amount >= 10"),
        view("tighten a condition", "loosen it", LINES + " WHERE s.quantity <= 97", some),
        view(
            "add a branch",
            "drop it",
            LINES,
            LINES + " UNION ALL " + LINES.replace("sale s", "refund s")),
        view("add a join", "drop it", LINES, LINES + " JOIN trading o ON o.store = s.store"),
        view("add a column", "drop it", LINES, COLUMNS + ", p.brand" + STAR),
        view(
            "swap a constant for a lookup",
            "",
            LINES + " WHERE p.category = 7",
            LINES + " JOIN featured f ON f.category = p.category WHERE f.campaign = 'spring'"),
        view("add `avg`", "", TOTALS + GROUPS, TOTALS + ", avg(s.amount) AS mean" + GROUPS),
        view("add `max`", "", TOTALS + GROUPS, TOTALS + ", max(s.amount) AS largest" + GROUPS),
        view(
            "group more coarsely",
            "",
            TOTALS + GROUPS,
            (TOTALS + GROUPS).replace(" p.category,", "")),
        view(
            "define an overlapping view",
            "",
            TOTALS + GROUPS,
            TOTALS
                + GROUPS
                + "; CREATE VIEW w AS SELECT t.region, count(*) AS sales"
                + STAR
                + " WHERE s.month > 48 GROUP BY t.region"));
  }

  private static Edit view(String name, String undoing, String before, String after) {
    return new Edit(
        name, undoing, "CREATE VIEW v AS " + before + ";", "CREATE VIEW v AS " + after + ";");
  }

  private static List<Edit> ofGenes(String rules) {
    String inherited = "annotation(G, T, _), ancestor(T, A).";
    String step = "ancestor(T, P), parent(P, A).";
    return List.of(
        new Edit(
            "add a rule",
            "drop it",
            rules,
            rules + "annotated(G, A) :- annotation(G, T, _), edge(T, A, \"regulates\").\n"),
        new Edit(
            "add a condition",
            "drop it",
            rules,
            rules.replace(inherited, "annotation(G, T, E), ancestor(T, A), E != \"NAS\".")),
        new Edit(
            "add a rule to the recursion",
            "drop it",
            rules,
            rules + "ancestor(T, A) :- ancestor(T, P), edge(P, A, \"regulates\").\n"),
        new Edit(
            "change a rule of the recursion",
            "",
            rules,
            rules.replace(step, "ancestor(T, P), parent(P, A), P != \"GO:0007049\".")),
        new Edit(
            "define an overlapping relation",
            "",
            rules,
            rules
                + "relation inherits(gene: int, term: text).\ninherits(G, A) :- annotation(G, T, _), ancestor(T, A), G < 1000.\n"));
  }

  private void measure(Site site, String file, String workload, List<Edit> edits) throws Exception {
    for (Edit edit : edits) {
      site.write(file, edit.before());
      site.sync(Strategy.AUTO);
      double[][][] times = new double[2][2][runs];
      for (int run = 0; run < runs; run++) {
        for (int rival = 0; rival < 2; rival++) {
          Strategy strategy = rival == 0 ? Strategy.AUTO : Strategy.RECOMPUTE;
          site.write(file, edit.after());
          times[0][rival][run] = sync(site, strategy);
          site.write(file, edit.before());
          times[1][rival][run] =
              edit.undoing().isEmpty() ? site.sync(Strategy.AUTO) : sync(site, strategy);
        }
      }
      add(workload + ": " + edit.name(), times[0]);
      if (!edit.undoing().isEmpty()) {
        add("and " + edit.undoing(), times[1]);
      }
    }
    site.write(file, edits.get(0).after());
    site.sync(Strategy.AUTO);
    site.requireVerified();
  }

  private double sync(Site site, Strategy strategy) throws Exception {
    return fresh ? site.syncInFreshProcess(strategy) : site.sync(strategy);
  }

  private void add(String work, double[][] rivals) {
    double[] times = {Timing.median(rivals[0]), Timing.median(rivals[1])};
    medians.add(times);
    table.add(work, times[0], "`recompute`", times[1]);
  }

  private static void loadSales(Site site, int rows) throws Exception {
    site.write("sources.dl", SOURCES);
    site.sync(Strategy.AUTO);
    Stream<Change> changes =
        Stream.of(
                sales("sale", rows),
                sales("refund", rows / 100),
                LongStream.range(0, PRODUCTS)
                    .mapToObj(id -> Change.insert("product", id, id % 20, "brand " + id % 300)),
                LongStream.range(0, STORES)
                    .mapToObj(id -> Change.insert("store", id, "region " + id % 10)),
                LongStream.range(0, STORES)
                    .filter(id -> id % 50 != 0)
                    .mapToObj(id -> Change.insert("trading", id)),
                Stream.of(
                    Change.insert("featured", 7L, "spring"),
                    Change.insert("featured", 8L, "autumn")))
            .flatMap(part -> part);
    site.project().apply(changes, WriteOptions.DEFAULT);
  }

  private static Stream<Change> sales(String source, int rows) {
    SplittableRandom random = new SplittableRandom(rows);
    return LongStream.range(0, rows)
        .mapToObj(
            id ->
                Change.insert(
                    source,
                    id,
                    1 + id * 60 / rows,
                    random.nextLong(PRODUCTS),
                    random.nextLong(STORES),
                    random.nextLong(1, 101),
                    BigDecimal.valueOf(random.nextLong(50_000), 2)));
  }
}
