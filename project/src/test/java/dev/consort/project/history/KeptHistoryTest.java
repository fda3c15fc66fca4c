package dev.consort.project.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.values.Domain;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.project.Answer;
import dev.consort.project.Change;
import dev.consort.project.Decision;
import dev.consort.project.Facts;
import dev.consort.project.Project;
import dev.consort.project.ProjectHistory;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.Tag;
import dev.consort.project.VersionComparison;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.folder.HistoryLimits;
import dev.consort.project.folder.Settings;
import dev.consort.project.random.Seeds;
import dev.consort.project.scripts.Contents;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How history is stored, dropped and erased, in memory. Other engines' tests override the URL. */
class KeptHistoryTest {
  private static final String COLUMNS =
      "(n: int, t: text, f: float, d: decimal(9,2), b: bool, day: date, at: timestamp, z: timestamptz, u: uuid, j: jsonb, x: numeric, r: real, i: interval, y: bytea, l: text[])";
  private static final List<String> TEXTS =
      List.of("", " ", "a\nb\r", "\"\\", "😀", "😁", "\u2028", "null", "7");
  private static final List<Double> FLOATS =
      List.of(0.1, 1e300, Double.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY);

  private static final List<String> OTHER_VALUES =
      List.of(
          "2026-01-31 12:00+01",
          "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
          "{\"a\": [1.50, null]}",
          "1.500",
          "0.1",
          "1 mon -2 days 03:00",
          "\\x00ff",
          "{a,\"b c\",NULL}");

  @TempDir Path folder;

  protected String database() {
    return "memory";
  }

  protected int seeds() {
    return 4;
  }

  /** The files that hold the database's rows. */
  protected List<Path> files(Settings settings) throws Exception {
    try (Stream<Path> all = Files.walk(folder.resolve(".consort"))) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  @TestFactory
  Stream<DynamicTest> withinTheLimitAndUnderTagsEveryVersionIsWhatItWas() {
    return Seeds.tests(seeds(), folder, (seed, place) -> new Churn(seed, place).run());
  }

  @Test
  void aPurgeLeavesNoTraceOfDeletedRowsInTheFiles() throws Exception {
    Files.writeString(
        folder.resolve("main.dl"),
        "source note(n: int, t: text).\nrelation said(t: text).\nsaid(T) :- note(_, T).\n");
    Settings settings = settings();
    try (Project project = Project.open(folder, settings)) {
      project.sync();
      project.apply(
          Change.insert("note", 0, "stays here"), Change.insert("note", -1, "hushhush few"));
      project.apply(
          IntStream.rangeClosed(1, 3000).mapToObj(n -> Change.insert("note", 1, "hushhush many")),
          WriteOptions.DEFAULT);
      project.apply(
          IntStream.rangeClosed(1, 500).mapToObj(n -> Change.insert("note", 2, n + " hushhush")),
          WriteOptions.DEFAULT);
      project.decide(Decision.reject("said(\"hushhush few\")"));
      project.decide(Decision.forget("said(\"hushhush few\")"));
      project.history().tag("before", WriteOptions.DEFAULT);
      project.query("SELECT t, count(*) AS n FROM note GROUP BY t").close();
      project.delete(
          Stream.of(-1, 1, 2)
              .map(n -> Facts.pattern(project.program(), "note(n: " + n + ")"))
              .toList(),
          WriteOptions.DEFAULT);
      project.history().tag("after", WriteOptions.DEFAULT);
      assertThat(holding("hushhush", settings)).isNotEmpty();
      assertThatThrownBy(() -> project.history().purge(false, WriteOptions.DEFAULT))
          .hasMessageContaining("would erase tagged versions: before");

      assertThat(project.history().purge(true, WriteOptions.DEFAULT).version()).isEqualTo(8);

      assertThat(holding("hushhush", settings)).isEmpty();
      assertThat(holding("stays here", settings)).isNotEmpty();
      assertThatThrownBy(() -> project.history().at(6))
          .hasMessageContaining("the oldest is version 7");
      project.apply(Change.insert("note", 5, "later"));
    }
    try (Project project = Project.open(folder, settings);
        Snapshot tagged = project.history().at("after")) {
      assertThat(tagged.rows("said")).containsExactly(List.of("stays here"));
      assertThat(project.history().tags()).map(Tag::name).containsExactly("after");
      assertThat(project.verify((relation, change) -> {})).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "source memo(t: text)."})
  void aPurgeErasesTheLastChangeOfASourceThatWasThenDroppedOrRenamed(String edited)
      throws Exception {
    Files.writeString(folder.resolve("main.dl"), "source other(n: int). source note(t: text).");
    Settings settings = settings();
    try (Project project = Project.open(folder, settings)) {
      project.sync();
      project.apply(Change.insert("note", "hushhush"));
      project.apply(Change.delete("note", "hushhush"));
      Files.writeString(folder.resolve("main.dl"), "source other(n: int). " + edited);
      project.sync(
          edited.isEmpty()
              ? WriteOptions.DEFAULT
              : WriteOptions.DEFAULT.renaming(Map.of("note", "memo")));
      assertThat(holding("hushhush", settings)).isNotEmpty();
      project.history().purge(false, WriteOptions.DEFAULT);
      assertThat(holding("hushhush", settings)).isEmpty();
    }
  }

  @Test
  void aPurgeErasesADecisionThatWasMadeBeforeAMove() throws Exception {
    Files.writeString(folder.resolve("main.dl"), "source note(t: text).\n");
    Settings settings = settings();
    String other = settings.database().equals("memory") ? "embedded" : "memory";
    try (Project project = Project.open(folder, Settings.DEFAULT.with(other, null))) {
      project.sync();
      project.apply(Change.insert("note", "hushhush"));
      project.decide(Decision.reject("note(\"hushhush\")"));
      project.moveTo(settings, WriteOptions.DEFAULT);
    }
    PathUtils.delete(
        folder.resolve(".consort").resolve(other.equals("memory") ? other : "consort.duckdb"));
    try (Project project = Project.open(folder, settings)) {
      project.decide(Decision.forget("note(\"hushhush\")"));
      project.apply(Change.delete("note", "hushhush"));
      assertThat(holding("hushhush", settings)).isNotEmpty();

      project.history().purge(false, WriteOptions.DEFAULT);

      assertThat(holding("hushhush", settings)).isEmpty();
    }
  }

  @Test
  void anEarlierVersionStaysAsItIsBesideWritersAndOtherReaders() throws IOException {
    Files.writeString(
        folder.resolve("main.dl"),
        "source edge(a: int, b: int).\nrelation path(a: int, b: int).\npath(A, B) :- edge(A, B).\npath(A, C) :- path(A, B), edge(B, C).\n");
    try (Project project = Project.open(folder, settings())) {
      project.sync();
      project.apply(
          IntStream.range(0, 6000)
              .filter(n -> n % 4 < 3)
              .mapToObj(n -> Change.insert("edge", n, n + 1)),
          WriteOptions.DEFAULT);
      Map<String, List<String>> second = Contents.of(project).rows();
      project.apply(
          Change.delete("edge", 1, 2), Change.insert("edge", 3, 4), Change.insert("edge", 4, 5));
      Map<String, List<String>> third = Contents.of(project).rows();
      project.apply(Change.delete("edge", 4, 5), Change.delete("edge", 8, 9));
      ProjectHistory history = project.history().reading(WriteOptions.of(Strategy.INCREMENTAL));
      try (Snapshot two = history.at(2);
          Snapshot three = history.at(3)) {
        project.apply(Change.delete("edge", 0, 1));
        assertThat(Contents.rowsOf(two)).isEqualTo(second);
        assertThat(Contents.rowsOf(three)).isEqualTo(third);
        assertThat(two.provenance().why("path(0, 3)").entries())
            .map(entry -> entry.fact().toString())
            .contains("edge(0, 1)", "edge(1, 2)");
        assertThat(Contents.of(three).diff().get("edge"))
            .containsExactly("+ edge(3, 4)", "+ edge(4, 5)", "- edge(1, 2)");
      }
      try (Answer answer = history.query("2", "SELECT max(b) AS b FROM path WHERE a = 0")) {
        assertThat(answer.rows()).containsExactly(List.of(3L));
      }
      assertThat(project.verify((relation, change) -> {})).isTrue();
    }
  }

  private Settings settings() {
    return Settings.DEFAULT.with(
        database(), "test_" + UUID.randomUUID().toString().replace("-", ""));
  }

  private List<Path> holding(String text, Settings settings) throws Exception {
    List<Path> found = new ArrayList<>();
    for (Path file : files(settings)) {
      if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
        found.add(file);
      }
    }
    return found;
  }

  /**
   * Small and large changes, edits, decisions and tags, past a limit that some hundred versions
   * fill.
   */
  private final class Churn {
    private final Random random;
    private final Path place;
    private final HistoryLimits limits;
    private final Settings settings;
    private final List<List<Object>> rows = new ArrayList<>();
    private final List<Map<String, List<String>>> recorded = new ArrayList<>();
    private final Map<String, Long> tags = new TreeMap<>();
    private String source = "a";
    private boolean isWide;
    private List<Type> otherTypes = List.of();

    Churn(long seed, Path place) {
      this.random = new Random(seed * 0x9E3779B97F4A7C15L);
      this.place = place;
      this.limits =
          new HistoryLimits(
              Duration.ofDays(1), List.of(70_000, 9_000, 0, 1_000_000).get((int) (seed % 4)));
      this.settings = settings().withHistory(limits);
    }

    void run() throws IOException {
      int versions = seeds() == 1 ? 135 : 200;
      try (Project project = Project.open(place, settings)) {
        edit(project, WriteOptions.DEFAULT);
        List<Type> types = project.program().relation(source).orElseThrow().storedTypes();
        otherTypes = types.subList(types.size() - OTHER_VALUES.size(), types.size());
        while (recorded.size() < versions) {
          step(project);
          assertThat(project.history().extent().bytes()).isLessThanOrEqualTo(limits.bytes());
          if (random.nextInt(versions / 2) == 0) {
            check(project);
          }
        }
      }
      try (Project project = Project.open(place, settings)) {
        check(project);
        tags.keySet().forEach(project.history()::untag);
        project
            .withSettings(settings.withHistory(HistoryLimits.NONE))
            .apply(new Change(source, 1, row(), Place.NOWHERE));
      }
      assertNothingIsLeft();
    }

    private void step(Project project) throws IOException {
      int choice = random.nextInt(100);
      if (choice < 4) {
        long version =
            Math.max(project.history().extent().oldest(), recorded.size() - random.nextInt(5));
        tags.putIfAbsent(
            "v" + version,
            project.history().tag("v" + version, "" + version, WriteOptions.DEFAULT).version());
      } else if (choice < 5 && tags.size() > 1) {
        tags.remove(
            project
                .history()
                .untag(List.copyOf(tags.keySet()).get(random.nextInt(tags.size())))
                .name());
      } else if (choice < 7 && !Files.exists(place.resolve("curation.dl"))) {
        String old = source;
        source = source.equals("a") ? "b" : "a";
        edit(project, WriteOptions.DEFAULT.renaming(Map.of(old, source)));
      } else if (choice < 8 && !isWide && !Files.exists(place.resolve("curation.dl"))) {
        isWide = true;
        rows.forEach(row -> row.add(null));
        edit(project, WriteOptions.DEFAULT);
      } else if (choice < 11) {
        if (Files.deleteIfExists(place.resolve("curation.dl"))) {
          record(project, project.sync());
        } else {
          record(
              project, project.decide(Decision.reject(source + "(n: " + random.nextInt(4) + ")")));
        }
      } else {
        change(project, choice < 14 ? 120 : 1 + random.nextInt(3));
      }
    }

    private void change(Project project, int count) {
      List<Change> changes = new ArrayList<>();
      boolean deletes = rows.size() >= count && (rows.size() > 150 || random.nextBoolean());
      for (int each = 0; each < count; each++) {
        List<Object> row = deletes ? rows.remove(random.nextInt(rows.size())) : row();
        changes.add(new Change(source, deletes ? -1 : 1, row, Place.NOWHERE));
        if (!deletes) {
          rows.add(row);
        }
      }
      record(project, project.apply(changes.stream(), WriteOptions.DEFAULT));
    }

    private List<Object> row() {
      List<Object> row =
          new ArrayList<>(
              List.of(
                  random.nextBoolean() ? random.nextInt(4) : random.nextLong(),
                  TEXTS.get(random.nextInt(TEXTS.size())),
                  FLOATS.get(random.nextInt(FLOATS.size())),
                  BigDecimal.valueOf(random.nextInt(2000) - 1000, 2),
                  random.nextBoolean(),
                  LocalDate.of(1 + random.nextInt(9999), 2, 28),
                  LocalDateTime.of(2026, 1, 31, 9, 0, 0, 1000 * random.nextInt(3))));
      for (int other = 0; other < OTHER_VALUES.size(); other++) {
        row.add(Domain.of(otherTypes.get(other)).parse(OTHER_VALUES.get(other)));
      }
      row.replaceAll(value -> random.nextInt(12) == 0 ? null : value);
      if (isWide) {
        row.add(1L);
      }
      return row;
    }

    private void edit(Project project, WriteOptions options) throws IOException {
      Files.writeString(
          place.resolve("main.dl"),
          "// %s\nsource %s%s.\nrelation said(t: text).\nsaid(T) :- %s(t: T, b: true).\n"
              .formatted(
                  source.equals("a") ? "😀" : "😁",
                  source,
                  isWide ? COLUMNS.replaceFirst("\\)$", ", more: int)") : COLUMNS,
                  source));
      record(project, project.sync(options));
    }

    private void record(Project project, Report report) {
      assertThat(report.version()).isEqualTo(recorded.size() + 1);
      try (Snapshot snapshot = project.snapshot()) {
        recorded.add(Contents.rowsOf(snapshot));
      }
    }

    private void check(Project project) {
      ProjectHistory history = project.history();
      long oldest = history.extent().oldest();
      Set<Long> versions = new TreeSet<>(tags.values());
      versions.addAll(
          List.of(oldest, oldest + random.nextInt((int) (recorded.size() - oldest + 1))));
      for (long version : versions) {
        try (Snapshot snapshot = history.at(version)) {
          assertThat(Contents.rowsOf(snapshot))
              .as("at version " + version)
              .isEqualTo(recorded.get((int) version - 1));
        }
      }
      long first = versions.iterator().next();
      long other = List.copyOf(versions).get(random.nextInt(versions.size()));
      try (VersionComparison comparison = history.between("" + other, "" + first)) {
        assertThat(Contents.netted(Contents.lines(comparison::diff)))
            .isEqualTo(
                Contents.between(recorded.get((int) other - 1), recorded.get((int) first - 1)));
      }
      if (oldest > 1 && !tags.containsValue(oldest - 1)) {
        assertThatThrownBy(() -> history.at(oldest - 1))
            .hasMessageContaining("the oldest is version " + oldest + ",");
      }
    }

    private void assertNothingIsLeft() {
      try (Engine engine =
              Engines.open(
                  new Engines.Address(
                      settings.database(),
                      settings.schema(),
                      place.resolve(".consort"),
                      settings.name()));
          Transaction transaction = engine.read()) {
        assertThat(transaction.entries("history/").keySet())
            .allMatch(key -> key.startsWith("history/table/"));
        assertThat(HistoryTables.all(new Catalogs().open(transaction, engine.traits())).keySet())
            .allMatch(name -> transaction.count(Table.rows(name)) == 0);
      }
    }
  }
}
