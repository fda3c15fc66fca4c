package dev.consort.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Consort's times beside their baselines', printed as Markdown for the pages under docs. */
public final class RatioTable {
  private static final List<String> HEADER =
      List.of("work", "Consort", "baseline", "its time", "Consort is");

  private final String title;
  private final List<List<String>> rows = new ArrayList<>(List.of(HEADER));

  public RatioTable(String title) {
    this.title = title;
  }

  public RatioTable add(String work, double millis, String baseline, double baselineMillis) {
    String ratio =
        millis <= baselineMillis
            ? format("%.2f× faster", baselineMillis / millis)
            : format("%.2f× slower", millis / baselineMillis);
    rows.add(List.of(work, time(millis), baseline, time(baselineMillis), ratio));
    return this;
  }

  public void print() {
    System.out.println("## " + title + "\n");
    System.out.println(line(HEADER));
    System.out.println(line(HEADER.stream().map(name -> "---").toList()));
    rows.stream().skip(1).map(this::line).forEach(System.out::println);
    System.out.println();
  }

  private String line(List<String> cells) {
    return IntStream.range(0, cells.size())
        .mapToObj(
            column -> cells.get(column) + " ".repeat(width(column) - cells.get(column).length()))
        .collect(Collectors.joining(" | ", "| ", " |"));
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
  }

  private static String time(double millis) {
    if (millis < 1) {
      return format("%.0f µs", 1000 * millis);
    }
    return format(millis < 100 ? "%.1f ms" : "%,.0f ms", millis);
  }

  private static String format(String pattern, double number) {
    return String.format(Locale.ROOT, pattern, number);
  }
}
