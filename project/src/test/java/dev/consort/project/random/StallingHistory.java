package dev.consort.project.random;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Method;
import dev.consort.algebra.plan.Strategy;
import dev.consort.project.Change;
import dev.consort.project.Project;
import dev.consort.project.RelationReport;
import dev.consort.project.Report;
import dev.consort.project.Snapshot;
import dev.consort.project.Status;
import dev.consort.project.WriteOptions;
import dev.consort.project.backup.BackupFile;
import dev.consort.project.folder.Settings;
import dev.consort.project.random.Model.Atom;
import dev.consort.project.random.Model.Relation;
import dev.consort.project.random.Model.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One random program that is followed as a server would, through faults, edits and restarts. After
 * each write, every relation must equal what the naive evaluator makes of its stated version, and
 * must be stalled only if the evaluator fails on it. Two sources are files, and one is kept.
 */
final class StallingHistory {

  private static final String KEPT = "s2";
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);

  private record Moment(Model model, Map<String, List<List<Object>>> rows) {}

  /** What the histories have met, so that a test can tell that they were not all calm. */
  enum Event {
    STALLED,
    STALLED_DOWNSTREAM,
    WENT_ON_BESIDE_A_STALL,
    EDITED_BESIDE_A_STALL,
    CAUGHT_UP,
    CAUGHT_UP_AFTER_A_RESTART,
    RESTORED_WITH_A_STALL,
    WENT_BACK_TO_A_STALL
  }

  private final RandomValues random;
  private final RandomPrograms programs;
  private final Path folder;
  private Settings settings;
  private final Set<Event> events;
  private final StringBuilder story = new StringBuilder();
  private final Map<Long, Moment> moments = new HashMap<>();
  private final Map<String, List<List<Object>>> saved = new TreeMap<>();
  private final Map<Long, Map<String, List<List<Object>>>> served = new TreeMap<>();
  private final Set<String> broken = new TreeSet<>();
  private final Set<String> stalledAtRestart = new HashSet<>();
  private Map<String, List<List<Object>>> stored = new TreeMap<>();
  private Set<String> stalled = Set.of();
  private Model model;
  private Project project;

  StallingHistory(long seed, Path folder, String database, Set<Event> events) {
    this.folder = folder;
    this.events = events;
    settings =
        Settings.DEFAULT.with(database, "stalls_" + UUID.randomUUID().toString().substring(0, 8));
    // Even seeds have integers, whose expressions fail most often.
    random = new RandomValues(2 * seed);
    random.hasAggregates = seed % 2 == 1;
    programs = new RandomPrograms(random);
  }

  void run(int steps) throws IOException {
    project = Project.open(folder, settings);
    try {
      begin();
      for (int step = 0; step < steps; step++) {
        switch (random.between(0, 11)) {
          case 0 -> restart();
          case 6 -> restoreFromABackup();
          case 1, 2 -> edit();
          case 3, 4, 5 -> write();
          default -> saveAndFollow();
        }
      }
      restart();
      save(programs.sources().get(0), List.of(List.of(0L, 1L)));
      follow();
      assertThat(project.verify((relation, change) -> {})).isTrue();
      checkThePast();
    } catch (AssertionError | RuntimeException failure) {
      throw new AssertionError(failure.getMessage() + "\n" + story, failure);
    } finally {
      project.close();
    }
  }

  private void begin() throws IOException {
    for (Relation source : programs.sources()) {
      // A file of JSON lines may not be empty.
      List<Object> row =
          source.name().equals("s0") ? List.of(0L, 1L) : random.row(source.columns());
      stored.put(source.name(), source.name().equals(KEPT) ? List.of() : List.of(row));
      if (!source.name().equals(KEPT)) {
        save(source, List.of(row));
      }
    }
    do {
      model = withDivision(programs.program());
    } while (NaiveEvaluator.evaluate(model, stored).isEmpty());
    saveProgram(model);
    check(project.sync(INCREMENTAL));
  }

  /** Adds a rule that fails on some pairs of s0, to a relation that the others may read. */
  private Model withDivision(Model plain) {
    Relation head =
        random.pick(plain.relations().stream().filter(each -> each.level() == 1).toList());
    Model.Variable left = new Model.Variable("A");
    Model.Variable right = new Model.Variable("B");
    Model.Term quotient =
        new Model.Apply("/", new Model.Constant(4L), new Model.Apply("-", left, right));
    List<Model.Term> values = new ArrayList<>();
    head.columns()
        .forEach(
            sort ->
                values.add(values.isEmpty() ? quotient : new Model.Constant(random.value(sort))));
    List<Rule> rules = new ArrayList<>(plain.rules());
    Atom body = new Atom(programs.sources().get(0), List.of(left, right), false);
    rules.add(
        new Rule("divides", List.of(), List.of(new Atom(head, values, false)), List.of(body)));
    return new Model(plain.relations(), rules);
  }

  private void restart() {
    story.append("> restart\n");
    project.close();
    project = Project.open(folder, settings);
    stalledAtRestart.addAll(stalled);
    project.following().catchUp(INCREMENTAL).ifPresent(this::check);
  }

  private void restoreFromABackup() throws IOException {
    story.append("> back up and restore\n");
    Path file = folder.resolve("backup.zip");
    project.backups().save(file, Map.of(), INCREMENTAL);
    project.close();
    if (Files.exists(folder.resolve(".consort"))) {
      Files.move(folder.resolve(".consort"), folder.resolve(".lost" + story.length()));
    }
    settings = settings.with(null, settings.schema() + "r");
    project = Project.open(folder, settings);
    saveProgram(model);
    try (BackupFile backup = BackupFile.open(file)) {
      check(project.backups().restore(backup, INCREMENTAL).version());
    }
    note(!stalled.isEmpty(), Event.RESTORED_WITH_A_STALL);
  }

  /** Each earlier version must have the rows that it was served with, stalled or not. */
  private void checkThePast() {
    served.forEach(
        (version, rows) -> {
          if (random.percent(30)) {
            try (Snapshot past = project.history().reading(INCREMENTAL).at(version)) {
              assertThat(rowsOf(past)).as("version " + version).isEqualTo(rows);
              note(!past.stalled().isEmpty(), Event.WENT_BACK_TO_A_STALL);
            }
          }
        });
  }

  private Map<String, List<List<Object>>> rowsOf(Snapshot snapshot) {
    return model.relations().stream()
        .collect(Collectors.toMap(Relation::name, each -> snapshot.rows(each.name())));
  }

  private void saveAndFollow() throws IOException {
    Relation source = programs.sources().get(random.pick(List.of(0, 0, 1)));
    save(source, changed(source, saved.get(source.name())));
    if (random.percent(12)) {
      story.append("and a line that is no JSON\n");
      Files.writeString(fileOf(source), "{oops\n", StandardOpenOption.APPEND);
      broken.add(source.name());
    }
    follow();
  }

  private void follow() {
    saved.forEach(
        (name, rows) -> stored.put(name, broken.contains(name) ? stored.get(name) : rows));
    Set<String> before = stalled;
    Report report = project.following().refresh(each -> true, INCREMENTAL);
    check(report);
    for (RelationReport relation : report.touched()) {
      if (!stored.containsKey(relation.name())
          && !before.contains(relation.name())
          && !stalled.contains(relation.name())) {
        assertThat(relation.strategy()).as(relation.name()).isEqualTo(Method.INCREMENTAL);
        note(!stalled.isEmpty(), Event.WENT_ON_BESIDE_A_STALL);
      }
    }
  }

  /**
   * A request, which starts no stall. One whose changes cannot be read again leaves catching up for
   * later.
   */
  private void write() {
    List<List<Object>> rows = changed(programs.sources().get(2), stored.get(KEPT));
    List<Change> changes = new ArrayList<>();
    stored.get(KEPT).forEach(row -> changes.add(new Change(KEPT, -1, row, Place.NOWHERE)));
    rows.forEach(row -> changes.add(new Change(KEPT, 1, row, Place.NOWHERE)));
    Map<String, List<List<Object>>> next = new TreeMap<>(stored);
    next.put(KEPT, rows);
    story.append("> keep ").append(rows).append('\n');
    boolean isReadOnce = random.percent(30);
    attempt(
        new Moment(model, next),
        () -> {
          if (!isReadOnce) {
            return project.apply("apply", changes::stream, INCREMENTAL);
          }
          Report report = project.apply(changes.stream(), INCREMENTAL);
          moments.put(report.version(), new Moment(model, next));
          return project.following().catchUp(INCREMENTAL).orElse(report);
        });
  }

  private void edit() throws IOException {
    Model edited = programs.edit(model);
    saveProgram(edited);
    attempt(
        new Moment(edited, stored), () -> project.following().sync(INCREMENTAL.overwriting(true)));
    note(model.equals(edited) && !stalled.isEmpty(), Event.EDITED_BESIDE_A_STALL);
  }

  private void attempt(Moment next, Supplier<Report> write) {
    Set<String> before = stalled;
    long version = project.version();
    Report report;
    try {
      report = write.get();
    } catch (ConsortException refused) {
      story.append("> refused\n");
      assertThat(refused.problems())
          .map(Problem::category)
          .containsOnly(Problem.Category.EVALUATION);
      assertThat(NaiveEvaluator.evaluate(next.model(), next.rows()))
          .as(refused.getMessage())
          .isEmpty();
      assertThat(project.version()).isEqualTo(version);
      return;
    }
    model = next.model();
    stored = new TreeMap<>(next.rows());
    check(report);
    assertThat(before)
        .as("what was stalled before a write that may start no stall")
        .containsAll(stalled);
  }

  private void check(Report report) {
    check(report.version());
  }

  private void check(long version) {
    moments.put(version, new Moment(model, new TreeMap<>(stored)));
    Map<String, Status.Stalled> stalls = new TreeMap<>();
    project.status().stalled().forEach(each -> stalls.put(each.name(), each));
    story
        .append("version ")
        .append(version)
        .append(", stalled ")
        .append(stalls.keySet())
        .append('\n');
    try (Snapshot snapshot = project.snapshot()) {
      served.put(version, rowsOf(snapshot));
      for (Relation relation : model.relations()) {
        check(relation, stalls.get(relation.name()), snapshot);
      }
    }
    stalls.keySet().removeAll(broken);
    for (String name : stalled) {
      note(
          !stalls.containsKey(name),
          stalledAtRestart.contains(name) ? Event.CAUGHT_UP_AFTER_A_RESTART : Event.CAUGHT_UP);
    }
    stalls
        .values()
        .forEach(
            each ->
                events.add(each.waitsFor().isEmpty() ? Event.STALLED : Event.STALLED_DOWNSTREAM));
    stalled = stalls.keySet();
    stalledAtRestart.retainAll(stalled);
  }

  private void check(Relation relation, Status.Stalled stall, Snapshot snapshot) {
    String name = relation.name();
    Model needed = neededFor(name, model);
    boolean fails = NaiveEvaluator.evaluate(needed, stored).isEmpty();
    // The evaluator cannot tell for which of its heads a rule fails.
    if (!fails || needed.rules().stream().allMatch(rule -> rule.heads().size() == 1)) {
      assertThat(stall != null).as(name + " is stalled").isEqualTo(fails || broken.contains(name));
    }
    Moment stated = moments.get(stall == null ? snapshot.version() : stall.version());
    Model then = neededFor(name, stated.model());
    Optional<Map<String, List<String>>> expected = NaiveEvaluator.evaluate(then, stated.rows());
    if (expected.isPresent() || then.rules().stream().allMatch(rule -> rule.heads().size() == 1)) {
      assertThat(snapshot.rows(name).stream().map(row -> fact(name, row)).sorted())
          .as(name)
          .containsExactlyElementsOf(expected.orElseThrow().get(name));
    }
  }

  private static String fact(String name, List<Object> row) {
    return row.stream().map(Model::spell).collect(Collectors.joining(", ", name + "(", ")"));
  }

  /** The rules of a relation, and of all that it reads. */
  private static Model neededFor(String name, Model model) {
    Set<String> names = new HashSet<>(List.of(name));
    Predicate<Rule> isNeeded =
        rule -> rule.heads().stream().anyMatch(head -> names.contains(head.relation().name()));
    for (int known = 0; known < names.size(); ) {
      known = names.size();
      for (Rule rule : model.rules().stream().filter(isNeeded).toList()) {
        rule.body().stream()
            .filter(Atom.class::isInstance)
            .forEach(atom -> names.add(((Atom) atom).relation().name()));
      }
    }
    return new Model(model.relations(), model.rules().stream().filter(isNeeded).toList());
  }

  private List<List<Object>> changed(Relation source, List<List<Object>> rows) {
    List<List<Object>> next = new ArrayList<>(rows);
    int deletePercent = random.pick(List.of(0, 30, 80));
    next.removeIf(row -> random.percent(deletePercent));
    for (int count = random.between(1, 3); count > 0; count--) {
      next.add(random.row(source.columns()));
    }
    return next;
  }

  private void save(Relation source, List<List<Object>> rows) throws IOException {
    StringBuilder text = new StringBuilder();
    for (List<Object> row : rows) {
      text.append(
          IntStream.range(0, row.size())
              .mapToObj(
                  i ->
                      "\"c"
                          + i
                          + "\":"
                          + (row.get(i) == null ? "null" : Model.spell(Model.text(row.get(i)))))
              .collect(Collectors.joining(",", "{", "}\n")));
    }
    Files.writeString(fileOf(source), text);
    saved.put(source.name(), rows);
    broken.remove(source.name());
    story.append("> save ").append(source.name()).append(' ').append(rows).append('\n');
  }

  private void saveProgram(Model program) throws IOException {
    String text =
        program.toString().replaceAll("(?m)^(source (s[01])\\(.*\\))\\.$", "$1 from \"$2.jsonl\".");
    Files.writeString(folder.resolve("rules.dl"), text);
    story.append("> write rules.dl\n").append(text);
  }

  private Path fileOf(Relation source) {
    return folder.resolve(source.name() + ".jsonl");
  }

  private void note(boolean hasHappened, Event event) {
    if (hasHappened) {
      events.add(event);
    }
  }
}
