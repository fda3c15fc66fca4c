package dev.consort.benchmarks.trust;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.WriteOptions;
import dev.consort.project.provenance.Fact;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Every time is warm: in one process, after runs that are not counted. */
@Command(name = "trust", description = "Provenance, decisions and policies on the gene example.")
public final class TrustSuite implements Callable<Integer> {
  private static final int ROWS_ASKED = 20;

  /** Each asks about something that only some derivations rest on, so that rows need marks. */
  private static final String POLICIES =
      """
      distrust ancestor(_, A) via part_of if A = "GO:0005623".
      distrust annotated(G, _) via part_of if G < 1000.
      distrust annotation(_, _, E) from goa if E = "ND".
      """;

  enum Part {
    WHY,
    REJECTION,
    POLICIES
  }

  @Option(
      names = "--parts",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
  List<Part> parts = List.of(Part.values());

  @Option(names = "--runs", description = "Timed runs of each side (default: ${DEFAULT-VALUE}).")
  int runs = 3;

  private final RatioTable table = new RatioTable("Provenance and trust on the gene example");

  @Override
  public Integer call() throws Exception {
    try (Scratch scratch = Scratch.ofExample("genes");
        Project genes = Project.open(scratch.path())) {
      genes.sync();
      System.out.printf(
          "Without policies, %d relations take %d tables.%n%n",
          genes.program().relations().size(), genes.program().nodes().size());
      if (parts.contains(Part.WHY)) {
        why(genes);
      }
      if (parts.contains(Part.REJECTION)) {
        reject(genes, "annotation");
        reject(genes, "edge");
        reject(genes, "ancestor");
      }
    }
    if (parts.contains(Part.POLICIES)) {
      policies();
    }
    table.print();
    return 0;
  }

  private void why(Project genes) throws Exception {
    double rebuild = Timing.medianMillis(runs, () -> {}, () -> build(""));
    for (String name : List.of("ancestor", "annotated")) {
      List<String> facts = sample(genes, name, 2 * ROWS_ASKED);
      double[] times = new double[ROWS_ASKED];
      for (int index = 0; index < facts.size(); index++) {
        String fact = facts.get(index);
        times[index % ROWS_ASKED] =
            Timing.millis(
                () -> {
                  try (Snapshot snapshot = genes.snapshot()) {
                    snapshot.provenance().why(fact);
                  }
                });
      }
      table.add("`why` a row of `" + name + "`, median", Timing.median(times), "a build", rebuild);
      table.add(
          "the slowest of " + ROWS_ASKED,
          Arrays.stream(times).max().orElseThrow(),
          "a build",
          rebuild);
    }
  }

  /** The first rejection edits the relation's definition, so it is timed apart, and undone. */
  private void reject(Project genes, String name) throws Exception {
    Iterator<String> facts = sample(genes, name, 2 * runs + 3).iterator();
    double[] firsts = new double[runs];
    String only = facts.next();
    for (int run = -1; run < runs; run++) {
      firsts[Math.max(0, run)] = Timing.millis(() -> reject(genes, only, Strategy.AUTO));
      genes.decide(Decision.forget(only));
    }
    double first = Timing.median(firsts);
    reject(genes, only, Strategy.AUTO);
    double[] later =
        Timing.mediansInTurn(
            1,
            runs,
            () -> reject(genes, facts.next(), Strategy.AUTO),
            () -> reject(genes, facts.next(), Strategy.RECOMPUTE));
    table.add("the first rejection in `" + name + "`", first, "`recompute`", later[1]);
    table.add("a later one", later[0], "`recompute`", later[1]);
  }

  private static void reject(Project genes, String fact, Strategy strategy) {
    Report report = genes.decide(List.of(Decision.reject(fact)), WriteOptions.of(strategy));
    if (report.relations().stream().allMatch(relation -> relation.deleted() == 0)) {
      throw new IllegalStateException("rejecting " + fact + " removed no row");
    }
  }

  private void policies() throws Exception {
    double[] builds = Timing.mediansInTurn(0, runs, () -> build(""), () -> build(POLICIES));
    table.add("a build with three `distrust`s", builds[1], "with none", builds[0]);
  }

  private static void build(String policies) throws IOException {
    try (Scratch scratch = Scratch.ofExample("genes")) {
      if (!policies.isEmpty()) {
        Path rules = scratch.path().resolve("genes.dl");
        Files.writeString(
            rules,
            Files.readString(rules).replace("annotation.tsv.gz\"", "annotation.tsv.gz\" by goa")
                + policies);
      }
      try (Project genes = Project.open(scratch.path())) {
        genes.sync();
      }
    }
  }

  /** Rows at even steps through a relation, in a fixed but mixed order. */
  private static List<String> sample(Project genes, String name, int size) {
    List<String> facts = new ArrayList<>();
    try (Snapshot snapshot = genes.snapshot()) {
      long step = snapshot.count(name) / size;
      long[] position = {0};
      snapshot.rows(
          name,
          row -> {
            if (position[0]++ % step == step / 2 && facts.size() < size) {
              facts.add(new Fact(name, row).toString());
            }
          });
    }
    Collections.shuffle(facts, new Random(1));
    return facts;
  }
}
