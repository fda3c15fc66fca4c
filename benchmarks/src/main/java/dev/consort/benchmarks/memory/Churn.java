package dev.consort.benchmarks.memory;

import dev.consort.benchmarks.Timing;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * One kind of work: random rows of a source are deleted in one write and put back in the next.
 *
 * @param picks for each such pair of writes, the rows' positions in their file
 */
record Churn(String name, String source, List<int[]> picks) {
  /** Each write's time, and the number of annotated rows after it. */
  record Writes(List<Double> millis, List<Long> annotated) {
    Writes() {
      this(new ArrayList<>(), new ArrayList<>());
    }

    /** The first half only warms up. */
    private double[] timed() {
      return millis.stream().skip(millis.size() / 2).mapToDouble(each -> each).sorted().toArray();
    }

    double median() {
      return Timing.median(timed());
    }

    double mean() {
      return Arrays.stream(timed()).average().orElseThrow();
    }
  }

  static Churn of(String name, String source, int rows, int pairs, GeneRows genes) {
    Random random = new Random(rows);
    int size = genes.size(source);
    return new Churn(
        name,
        source,
        Stream.generate(() -> random.ints(0, size).distinct().limit(rows).toArray())
            .limit(pairs)
            .toList());
  }

  /** The projects take turns at each pair of writes. */
  List<Writes> run(GeneRows genes, Project... projects) {
    List<Writes> writes = Stream.generate(Writes::new).limit(projects.length).toList();
    for (int[] pick : picks) {
      for (int each = 0; each < projects.length; each++) {
        write(projects[each], changes(genes, pick, Change::delete), writes.get(each));
        write(projects[each], changes(genes, pick, Change::insert), writes.get(each));
      }
    }
    return writes;
  }

  /** The values are new objects, as a caller's would be. */
  private Change[] changes(GeneRows genes, int[] pick, BiFunction<String, Object[], Change> kind) {
    return Arrays.stream(pick)
        .mapToObj(row -> kind.apply(source, genes.parse(source, row)))
        .toArray(Change[]::new);
  }

  private static void write(Project project, Change[] changes, Writes writes) {
    long start = System.nanoTime();
    Report report = project.apply(changes);
    writes.millis().add((System.nanoTime() - start) / 1e6);
    writes.annotated().add(report.relation("annotated").rows());
  }
}
