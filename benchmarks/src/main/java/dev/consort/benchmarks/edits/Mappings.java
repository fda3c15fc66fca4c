package dev.consort.benchmarks.edits;

import dev.consort.algebra.plan.Strategy;
import dev.consort.benchmarks.RatioTable;
import dev.consort.benchmarks.Scratch;
import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.WriteOptions;
import dev.consort.project.folder.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * After Green and Ives: 24 mappings, three to a relation, each of which joins two or three of six
 * large sources on their key. Every mapping then gets one random edit.
 */
final class Mappings {
  private static final int SOURCES = 6;
  private static final int MAPPINGS = 24;
  private static final int PER_RELATION = 3;
  private static final int GROUPS = 1000;

  /**
   * One mapping.
   *
   * @param limit on a column whose values run from 0 to 99, so that 100 is no condition
   * @param lookup the number of a table that has 95% of the groups, or -1
   */
  private record Mapping(List<Integer> sources, int limit, int lookup) {
    static Mapping random(Random random) {
      List<Integer> all = IntStream.range(0, SOURCES).boxed().collect(Collectors.toList());
      Collections.shuffle(all, random);
      return new Mapping(
          all.subList(0, 2 + random.nextInt(2)),
          random.nextBoolean() ? 100 : 90 + random.nextInt(10),
          random.nextInt(4) - 1);
    }

    Mapping edited(Random random) {
      return switch (random.nextInt(4)) {
        case 0 -> new Mapping(sources, limit == 100 ? 90 + random.nextInt(10) : 100, lookup);
        case 1 -> new Mapping(sources, limit - 1 - random.nextInt(5), lookup);
        case 2 -> new Mapping(sources, limit, lookup < 0 ? random.nextInt(3) : -1);
        default ->
            new Mapping(sources.size() == 3 ? sources.subList(0, 2) : withAnother(), limit, lookup);
      };
    }

    private List<Integer> withAnother() {
      return Stream.concat(sources.stream(), IntStream.range(0, SOURCES).boxed())
          .distinct()
          .limit(3)
          .toList();
    }

    String rule(String relation) {
      StringJoiner body = new StringJoiner(", ", relation + "(K, N0, N1) :- ", ".\n");
      for (int atom = 0; atom < sources.size(); atom++) {
        body.add("s%d(K, N%2$d, G%2$d, V%2$d)".formatted(sources.get(atom), atom));
      }
      if (lookup >= 0) {
        body.add("listed" + lookup + "(G0)");
      }
      return (limit < 100 ? body.add("V1 < " + limit) : body).toString();
    }
  }

  private Mappings() {}

  static RatioTable measure(Site.Source sites, int rows, int runs, boolean provenance)
      throws Exception {
    Random random = new Random(1);
    List<Mapping> mappings = Stream.generate(() -> Mapping.random(random)).limit(MAPPINGS).toList();
    List<Mapping> edited = mappings.stream().map(mapping -> mapping.edited(random)).toList();
    try (Site site = sites.in(Scratch.empty())) {
      site.write(Settings.FILE, provenance ? "provenance = \"stored\"" : "");
      load(site, rows / SOURCES);
      site.write("mappings.dl", text(mappings));
      site.sync(Strategy.RECOMPUTE);
      double megabytes = site.megabytes();
      // One untimed edit and its undoing warm the process up, as the first build did for
      // recomputing.
      site.write("mappings.dl", text(edited));
      site.sync(Strategy.AUTO);
      site.write("mappings.dl", text(mappings));
      site.sync(Strategy.AUTO);
      double[][] times = new double[2][runs];
      for (int run = 0; run < runs; run++) {
        site.write("mappings.dl", text(edited));
        times[0][run] = site.sync(Strategy.AUTO);
        site.write("mappings.dl", text(mappings));
        site.sync(Strategy.AUTO);
        if (run == 0) {
          site.requireVerified();
        }
        site.write("mappings.dl", text(edited));
        times[1][run] = site.sync(Strategy.RECOMPUTE);
        if (run + 1 < runs) {
          site.write("mappings.dl", text(mappings));
          site.sync(Strategy.RECOMPUTE);
        }
      }
      return new RatioTable(
              String.format(Locale.ROOT, "24 mappings, in a database of %,.0f MB", megabytes))
          .add(
              provenance ? "all edited, provenance stored" : "all edited",
              Timing.median(times[0]),
              "`recompute`",
              Timing.median(times[1]));
    }
  }

  private static String text(List<Mapping> mappings) {
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < mappings.size(); index++) {
      String relation = "r" + index / PER_RELATION;
      if (index % PER_RELATION == 0) {
        text.append("relation " + relation + "(key: int, one: text, other: text).\n");
      }
      text.append(mappings.get(index).rule(relation));
    }
    return text.toString();
  }

  /** Each source lacks one key in fifty. */
  private static void load(Site site, int keys) throws Exception {
    StringBuilder sources = new StringBuilder();
    IntStream.range(0, SOURCES)
        .forEach(
            source ->
                sources.append(
                    "source s" + source + "(key: int, name: text, grp: int, value: int).\n"));
    IntStream.range(0, 3)
        .forEach(lookup -> sources.append("source listed" + lookup + "(grp: int).\n"));
    site.write("sources.dl", sources.toString());
    site.sync(Strategy.AUTO);
    SplittableRandom random = new SplittableRandom(1);
    for (int source = 0; source < SOURCES + 3; source++) {
      String name = source < SOURCES ? "s" + source : "listed" + (source - SOURCES);
      Stream<Change> changes =
          source < SOURCES
              ? LongStream.range(0, keys)
                  .filter(key -> random.nextInt(50) > 0)
                  .mapToObj(
                      key ->
                          Change.insert(
                              name,
                              key,
                              "P" + random.nextInt(100_000),
                              random.nextLong(GROUPS),
                              random.nextLong(100)))
              : LongStream.range(0, GROUPS)
                  .filter(group -> random.nextInt(20) > 0)
                  .mapToObj(group -> Change.insert(name, group));
      site.project().apply(changes, WriteOptions.DEFAULT);
    }
  }
}
