package dev.consort.benchmarks.broker;

import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.broker.Broker;
import dev.consort.broker.BrokerOptions;
import dev.consort.broker.paths.Dtd;
import dev.consort.broker.plan.Optimization;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code benchmarks/run broker}. Times are for one thread, from bytes to serialised results. */
@Command(name = "broker", description = "The XML broker, with up to a million subscriptions.")
public final class BrokerSuite implements Callable<Integer> {
  private static final int SAXON_SUBSCRIPTIONS = 20_000;
  private static final int VARIED_SUBSCRIPTIONS = 2000;
  private static final int CHECKED_PATTERNS = 1000;
  private static final int ONE_IN = 2000;
  private static final int WARM_UPS = 400;
  private static final int RUNS = 101;

  enum Part {
    SCALE,
    PATTERNS,
    MILLION,
    SAXON,
    SHARING,
    FILE
  }

  @Option(
      names = "--xml",
      paramLabel = "DIR",
      description = "A folder with UniProt XML files below it.")
  @Nullable Path xml;

  @Option(
      names = "--parts",
      split = ",",
      description = "Any of scale, patterns, million, saxon, sharing and file (default: all).")
  Set<Part> parts = EnumSet.allOf(Part.class);

  @Option(names = "--megabytes", description = "The large file's size (default: ${DEFAULT-VALUE}).")
  int megabytes = 2000;

  @Override
  public Integer call() throws Exception {
    List<Workload> workloads = new ArrayList<>();
    if (xml != null) {
      workloads.add(Proteins.workload(xml, ONE_IN));
    }
    workloads.add(new Bibliographies(true).selective());
    if (parts.contains(Part.SCALE)) {
      scale(workloads, List.of(1000, 10_000, 100_000));
    }
    if (parts.contains(Part.PATTERNS)) {
      scale(withPatternsAndDates(workloads), List.of(100_000));
    }
    if (parts.contains(Part.MILLION)) {
      scale(withPatternsAndDates(workloads.subList(0, 1)), List.of(1_000_000));
    }
    if (parts.contains(Part.SAXON)) {
      againstSaxon(workloads);
    }
    if (parts.contains(Part.SHARING)) {
      sharing();
    }
    if (parts.contains(Part.FILE)) {
      LargeFile.run(megabytes);
    }
    return 0;
  }

  /** Each is first held to Saxon's answers, on as many subscriptions as it can run quickly. */
  private List<Workload> withPatternsAndDates(List<Workload> plain) throws Exception {
    List<Workload> mixed = new ArrayList<>();
    if (xml != null) {
      mixed.add(Proteins.withPatternsAndDates(plain.get(0), ONE_IN));
    }
    if (plain.size() > mixed.size()) {
      mixed.add(new Bibliographies(true).withPatternsAndDates());
    }
    for (Workload workload : mixed) {
      List<String> queries =
          workload.subscriptions(10 * CHECKED_PATTERNS).stream()
              .filter(query -> query.contains("matches(") || query.contains("xs:date("))
              .toList();
      new Baselines.SaxonLoop(queries)
          .match(workload.messages())
          .requireSameAs(workload.match(Workload.broker(BrokerOptions.DEFAULT, queries)));
    }
    return mixed;
  }

  private static void scale(List<Workload> workloads, List<Integer> counts) throws Exception {
    header(
        "Against parsing alone, in a heap of " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB",
        "messages",
        "subscriptions",
        "to subscribe",
        "heap used",
        "deliveries a message",
        "broker",
        "parsing alone",
        "ratio");
    for (Workload workload : workloads) {
      for (int count : counts) {
        List<String> queries = workload.subscriptions(count);
        long start = System.nanoTime();
        Broker broker = Workload.broker(BrokerOptions.DEFAULT, queries);
        double seconds = (System.nanoTime() - start) / 1e9;
        long used = usedMegabytes();
        double[] millis =
            Timing.mediansInTurn(
                count > 100_000 ? WARM_UPS / 4 : WARM_UPS,
                RUNS,
                () -> workload.match(broker),
                () -> Baselines.parse(workload.messages()));
        int messages = workload.messages().size();
        row(
            "%d %s, %.0f kB | %,d | %.1f s | %d MiB | %.1f | %.0f µs | %.0f µs | %.1f×",
            messages,
            workload.name(),
            workload.averageKilobytes(),
            queries.size(),
            seconds,
            used,
            (double) workload.match(broker).deliveries() / messages,
            1000 * millis[0] / messages,
            1000 * millis[1] / messages,
            millis[0] / millis[1]);
      }
    }
  }

  private static void againstSaxon(List<Workload> workloads) throws Exception {
    header(
        "Against Saxon's loop",
        "messages",
        "subscriptions",
        "broker, messages a second",
        "Saxon",
        "ratio");
    for (Workload whole : workloads) {
      Workload workload = whole.firstMessages(14);
      List<String> queries = workload.subscriptions(SAXON_SUBSCRIPTIONS);
      Broker broker = Workload.broker(BrokerOptions.DEFAULT, queries);
      double ours = Timing.mediansInTurn(WARM_UPS, RUNS, () -> workload.match(broker))[0];
      Baselines.SaxonLoop saxon = new Baselines.SaxonLoop(queries);
      saxon.match(workload.messages()).requireSameAs(workload.match(broker));
      double theirs = Timing.millis(() -> saxon.match(workload.messages()));
      double thousands = 1000.0 * workload.messages().size();
      row(
          "%s | %,d | %,.0f | %.1f | %,.0f×",
          workload.name(), queries.size(), thousands / ours, thousands / theirs, theirs / ours);
    }
  }

  /** Turns the optimisations on one after another. */
  private static void sharing() throws Exception {
    header("What sharing contributes, in ms a message", "with", "flat", "recursive");
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (boolean recursive : List.of(false, true)) {
      Bibliographies bibliographies = new Bibliographies(recursive);
      Workload workload = bibliographies.varied().firstMessages(5);
      List<String> queries = workload.subscriptions(VARIED_SUBSCRIPTIONS);
      Tally expected = workload.match(Workload.broker(BrokerOptions.DEFAULT, queries));
      for (Map.Entry<String, BrokerOptions> step : steps(bibliographies.dtd()).entrySet()) {
        Broker broker = Workload.broker(step.getValue(), queries);
        workload.match(broker).requireSameAs(expected);
        int warmUps =
            step.getValue().optimizations().contains(Optimization.CONSTANT_INDEX) ? WARM_UPS : 5;
        double millis = Timing.mediansInTurn(warmUps, 7, () -> workload.match(broker))[0];
        times
            .computeIfAbsent(step.getKey(), key -> new ArrayList<>())
            .add(millis / workload.messages().size());
      }
      times
          .computeIfAbsent("(deliveries a message)", key -> new ArrayList<>())
          .add((double) expected.deliveries() / workload.messages().size());
    }
    times.forEach((step, both) -> row("%s | %.2f | %.2f", step, both.get(0), both.get(1)));
  }

  private static Map<String, BrokerOptions> steps(String declarations) throws Exception {
    Dtd dtd;
    try (Scratch scratch = Scratch.empty()) {
      dtd = Dtd.read(Files.writeString(scratch.path().resolve("bib.dtd"), declarations));
    }
    Map<String, BrokerOptions> steps = new LinkedHashMap<>();
    Set<Optimization> on = EnumSet.noneOf(Optimization.class);
    BrokerOptions options = BrokerOptions.DEFAULT.withOptimizations(on);
    steps.put("for paths", options);
    for (Optimization next : Optimization.values()) {
      on.add(next);
      options = options.withOptimizations(on);
      steps.put("+ " + next.name().toLowerCase(Locale.ROOT).replace('_', ' '), options);
      if (next == Optimization.QUERY_MERGES) {
        options = options.withDtd(dtd);
        steps.put("+ DTD merges", options);
      }
    }
    return steps;
  }

  private static long usedMegabytes() {
    System.gc();
    return (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) >> 20;
  }

  private static void header(String title, String... columns) {
    System.out.println("\n## " + title + "\n\n| " + String.join(" | ", columns) + " |");
    System.out.println("|---".repeat(columns.length) + "|");
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static void row(String format, Object... cells) {
    System.out.println("| " + String.format(Locale.ROOT, format, cells) + " |");
  }
}
