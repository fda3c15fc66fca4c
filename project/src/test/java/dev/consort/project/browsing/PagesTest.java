package dev.consort.project.browsing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.folder.Settings;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PagesTest {
  private static final List<List<Object>> VALUES =
      List.of(
          List.of("", "a", "B", "é", "q\"\\\n\b", "100%"),
          List.of(Long.MIN_VALUE, 0L, Long.MAX_VALUE),
          List.of(Double.NEGATIVE_INFINITY, 1e-300, 0.1, Double.NaN),
          List.of(new BigDecimal("-0.10"), new BigDecimal("123456789012345678901234.56")),
          List.of(false, true),
          List.of(LocalDate.of(1, 1, 1), LocalDate.of(2026, 1, 31)),
          List.of(
              LocalDateTime.of(2026, 1, 31, 0, 0), LocalDateTime.of(2026, 1, 31, 1, 2, 3, 4000)));
  private static final List<String> COLUMNS = List.of("t", "i", "f", "d", "b", "day", "moment");

  private Project project;

  Settings settings() {
    return Settings.DEFAULT;
  }

  @BeforeAll
  void fill(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("main.dl"),
        """
        source mixed(t: text, i: int, f: float, d: decimal(30,2), b: bool, day: date, moment: timestamp).
        source counted(n: int).
        source many(n: int).
        source size(f: float).
        source rich(n: numeric, r: real, span: interval, at: timestamptz, tags: text[], b: jsonb, j: json).
        source animal(name: text, legs: int).
        relation unmixed(t: text, i: int).
        unmixed(T, I) :- mixed(t: T, i: I).
        relation coloured(name: text, colour: text).
        coloured("Crow", "black").
        [guess] exists C: coloured(N, C) :- animal(N, _).
        """);
    Files.writeString(
        folder.resolve("views.sql"), "CREATE VIEW \"all legs\" AS SELECT legs FROM animal;");
    project = Project.open(folder, settings());
    project.sync();
    Random random = new Random(1);
    List<Change> changes = new ArrayList<>();
    for (int row = 0; row < 16; row++) {
      Object[] values =
          VALUES.stream()
              .map(each -> random.nextInt(5) == 0 ? null : each.get(random.nextInt(each.size())))
              .toArray();
      for (int copies = row % 8 == 0 ? 7 : 1; copies > 0; copies--) {
        changes.add(Change.insert("mixed", values));
      }
    }
    LongStream.range(0, 3000).forEach(n -> changes.add(Change.insert("many", n)));
    changes.add(Change.insert("animal", "Crow", 2));
    changes.add(Change.insert("animal", "Émeu 100%", 2));
    changes.add(Change.insert("animal", "Crab", 10));
    changes.add(Change.insert("animal", "Worm", null));
    project.apply(changes.toArray(Change[]::new));
  }

  @AfterAll
  void close() {
    if (project != null) {
      project.close();
    }
  }

  @Test
  void pagesAddUpToAllTheRows() {
    try (Snapshot snapshot = project.snapshot()) {
      for (String name : List.of("mixed", "unmixed", "coloured", "all legs")) {
        for (int limit : List.of(1, 3)) {
          assertThat(pageThrough(snapshot.pages(name, Selection.ALL), limit))
              .isEqualTo(snapshot.rows(name));
        }
      }
    }
  }

  @Test
  void anyColumnCanComeFirstInEitherDirection() {
    try (Snapshot snapshot = project.snapshot()) {
      for (int index = 0; index < COLUMNS.size(); index++) {
        int column = index;
        for (String sign : List.of("", "-")) {
          Comparator<Object> natural = PagesTest::compare;
          Comparator<Object> order = sign.isEmpty() ? natural : natural.reversed();
          List<List<Object>> expected = new ArrayList<>(snapshot.rows("mixed"));
          expected.sort(Comparator.comparing(row -> row.get(column), Comparator.nullsLast(order)));
          Selection sorted = new Selection("", false, sign + COLUMNS.get(column));
          assertThat(pageThrough(snapshot.pages("mixed", sorted), 8)).isEqualTo(expected);
        }
      }
    }
  }

  @Test
  void changesBeforeAPositionNeitherRepeatNorSkipARow() {
    project.apply(
        Change.insert("counted", 2), Change.insert("counted", 4), Change.insert("counted", 6));
    Optional<Position> next;
    try (Snapshot snapshot = project.snapshot()) {
      next = snapshot.pages("counted", Selection.ALL).page(Optional.empty(), 2).next();
    }
    project.apply(
        Change.delete("counted", 2), Change.delete("counted", 4), Change.insert("counted", 5));
    try (Snapshot snapshot = project.snapshot()) {
      assertThat(snapshot.pages("counted", Selection.ALL).page(next, 2).rows())
          .containsExactly(List.of(5L), List.of(6L));
    }
  }

  @Test
  void everyWordMustBeInSomeValue() {
    assertThat(found(" cR ")).containsExactly("Crab", "Crow");
    assertThat(found("cr 10")).containsExactly("Crab");
    assertThat(found("éMEU")).containsExactly("Émeu 100%");
    assertThat(found("%")).containsExactly("Émeu 100%");
    assertThat(found("worm")).containsExactly("Worm");
    assertThat(found("'")).isEmpty();
    try (Snapshot snapshot = project.snapshot()) {
      for (String word : List.of("2026-01-31", "-0.10", "4.56", "-922")) {
        assertThat(snapshot.pages("mixed", new Selection(word, false, "")).count())
            .isPositive()
            .isEqualTo(
                snapshot.rows("mixed").stream()
                    .filter(row -> row.toString().contains(word))
                    .count());
      }
      assertThat(snapshot.pages("many", new Selection("e", false, "")).count()).isZero();
      assertThat(pageThrough(snapshot.pages("coloured", new Selection("", true, "")), 5))
          .containsExactly(Arrays.asList("Crow", "black"));
    }
  }

  @Test
  void positionsCountTheRowsBeforeThemAndLeadBack() {
    try (Snapshot snapshot = project.snapshot()) {
      for (Pages pages :
          List.of(
              snapshot.pages("mixed", Selection.ALL),
              snapshot.pages("mixed", new Selection("", false, "-f")),
              snapshot.pages("unmixed", Selection.ALL),
              snapshot.pages("unmixed", new Selection("", false, "-i")))) {
        List<List<Object>> all = pageThrough(pages, 50);
        for (int end = 1; end < all.size(); end += 3) {
          Position position = pages.page(Optional.empty(), end).next().orElseThrow();
          assertThat(pages.countUpTo(position)).isEqualTo(end);
          int start = Math.max(0, end - 4);
          assertThat(pages.page(pages.back(position, 4), 4).rows())
              .isEqualTo(all.subList(start, start + 4));
        }
      }
    }
  }

  @Test
  void aFilterKeepsTheRowsWithAValueAsItIsShown() {
    try (Snapshot snapshot = project.snapshot()) {
      List<List<Object>> all = snapshot.rows("mixed");
      for (int index = 0; index < COLUMNS.size(); index++) {
        int column = index;
        for (Object value : all.stream().map(row -> row.get(column)).distinct().toList()) {
          String shown = value == null ? null : ValueSpelling.text(value);
          assertThat(filtered(snapshot, "mixed", COLUMNS.get(column), shown))
              .isEqualTo(
                  all.stream().filter(row -> Objects.equals(row.get(column), value)).toList());
        }
      }
      assertThat(filtered(snapshot, "mixed", "d", "-0.1")).isNotEmpty();
      assertThat(filtered(snapshot, "mixed", "d", "-0.101")).isEmpty();
      assertThat(filtered(snapshot, "coloured", "colour", null)).as("unknowns").isEmpty();
      assertThatThrownBy(() -> filtered(snapshot, "animal", "legs", "two"))
          .hasMessageContaining("does not fit column `legs`, which is int");
    }
  }

  @Test
  void everyTypeIsPagedAndFilteredThoughEqualValuesPrintDifferently() {
    BigDecimal one = new BigDecimal("1.0");
    String at = "2026-01-31 12:00Z";
    project.apply(
        Change.insert("rich", one, 12f, "1 mon", at, "{a,\"b c\"}", "null", "{\"a\":  1}"),
        Change.insert("rich", one, 12f, "30 days", at, "{a,\"b c\"}", "null", "{\"a\":  1}"),
        Change.insert("rich", one.setScale(2), 0.1f, "2 days", null, "{}", "{\"a\": 1.0}", "[]"),
        Change.insert("rich", BigDecimal.TEN, null, null, at, null, null, null),
        Change.insert("rich", new BigDecimal(9), Float.NaN, "10 days", at, "{b}", "[2]", "1"));
    try (Snapshot snapshot = project.snapshot()) {
      List<List<Object>> all = snapshot.rows("rich");
      for (String sort : List.of("", "-n", "span", "-tags", "b", "j")) {
        Pages pages = snapshot.pages("rich", new Selection("", false, sort));
        assertThat(pageThrough(pages, 1))
            .isEqualTo(pageThrough(pages, 9))
            .containsExactlyInAnyOrderElementsOf(all);
      }
      assertThat(filtered(snapshot, "rich", "n", "1")).hasSize(3);
      assertThat(filtered(snapshot, "rich", "span", "30 days")).hasSize(2);
      assertThat(filtered(snapshot, "rich", "at", "2026-01-31 13:00:00+01")).hasSize(4);
      assertThat(filtered(snapshot, "rich", "b", "null")).hasSize(2);
      assertThat(filtered(snapshot, "rich", "j", "[]")).hasSize(1);
      assertThat(snapshot.pages("rich", new Selection("12.0", false, "")).count()).isEqualTo(2);
    }
  }

  @Test
  void aFloatIsFoundAsItIsShown() {
    List<Double> floats = List.of(-12.0, 0.00002, 12.0, 12.5, 120.0, 1e300);
    project.apply(floats.stream().map(it -> Change.insert("size", it)).toArray(Change[]::new));
    try (Snapshot snapshot = project.snapshot()) {
      for (String word : List.of("12.0", "-12.0", "0.00002", "12.", "1.0E300")) {
        assertThat(pageThrough(snapshot.pages("size", new Selection(word, false, "")), 9))
            .map(row -> row.get(0))
            .isEqualTo(
                floats.stream().filter(it -> ValueSpelling.text(it).contains(word)).toList());
      }
    }
  }

  private static List<List<Object>> filtered(
      Snapshot snapshot, String name, String column, String value) {
    var filters = List.of(new Selection.Filter(column, value));
    return snapshot
        .pages(name, new Selection("", false, "", filters))
        .page(Optional.empty(), 99)
        .rows();
  }

  @Test
  void badSelectionsAreNamed() {
    try (Snapshot snapshot = project.snapshot()) {
      assertThatThrownBy(() -> snapshot.pages("animal", new Selection("", false, "leg")))
          .hasMessageContaining("`animal` has no column `leg`");
      assertThatThrownBy(() -> snapshot.pages("animal", new Selection("a ".repeat(21), false, "")))
          .hasMessageContaining("at most 20 words");
    }
  }

  @Test
  void aQueryStopsAtItsTimeLimit() {
    String endless =
        "SELECT count(*) FROM many a, many b, many c, many d WHERE a.n + b.n <> c.n * d.n";
    assertThatThrownBy(
            () -> Cancellation.within(Duration.ofSeconds(1), () -> project.query(endless)))
        .hasMessageContaining("stopped after the time limit of 1 s");
    assertThat(found("worm")).containsExactly("Worm");
  }

  private List<Object> found(String search) {
    try (Snapshot snapshot = project.snapshot()) {
      return pageThrough(snapshot.pages("animal", new Selection(search, false, "")), 1).stream()
          .map(row -> row.get(0))
          .toList();
    }
  }

  private static List<List<Object>> pageThrough(Pages pages, int limit) {
    List<List<Object>> rows = new ArrayList<>();
    Optional<Position> next = Optional.empty();
    do {
      Pages.Page page = pages.page(next, limit);
      rows.addAll(page.rows());
      next = page.next();
      assertThat(rows.size()).isLessThan(100);
    } while (next.isPresent());
    assertThat(pages.count()).isEqualTo(rows.size());
    return rows;
  }

  @SuppressWarnings("unchecked")
  private static int compare(Object left, Object right) {
    return ((Comparable<Object>) left).compareTo(right);
  }
}
