package dev.consort.project.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Change;
import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.RowPattern;
import dev.consort.project.WriteOptions;
import dev.consort.project.scripts.Script.Step;
import dev.consort.rules.ParsedRow;
import dev.consort.rules.checking.WrittenCell;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.DynamicTest;

/** Runs {@link Script}s, and verifies the whole project after each write. */
public final class ScriptRunner {
  private static final WriteOptions INCREMENTAL = WriteOptions.of(Strategy.INCREMENTAL);

  private final Path folder;
  private final CheckedProject project;
  private Report report;

  private ScriptRunner(Path folder, CheckedProject project) {
    this.folder = folder;
    this.project = project;
  }

  /**
   * A test per {@code .script} file below {@code cases}. {@code -Dscripts=TEXT} runs only those
   * whose paths hold the text.
   *
   * @param database a URL, or the empty text for the embedded database
   */
  public static Stream<DynamicTest> tests(Path cases, Path scratch, String database)
      throws IOException {
    List<String> names;
    try (Stream<Path> files = Files.walk(cases)) {
      names =
          files
              .map(file -> cases.relativize(file).toString())
              .filter(name -> name.endsWith(".script"))
              .filter(name -> name.contains(System.getProperty("scripts", "")))
              .sorted()
              .toList();
    }
    assertThat(names).isNotEmpty();
    return names.stream()
        .map(
            name ->
                DynamicTest.dynamicTest(
                    name,
                    () -> {
                      Script script = Script.parse(Files.readString(cases.resolve(name)));
                      run(name, script, Files.createTempDirectory(scratch, "case"), database);
                    }));
  }

  /** Runs one script in an empty folder. */
  public static void run(String name, Script script, Path folder, String database) {
    List<Step> steps = script.steps();
    assertThat(steps).as(name + " expects something").anyMatch(ScriptRunner::isExpectation);
    try (CheckedProject project = new CheckedProject(folder, database)) {
      ScriptRunner runner = new ScriptRunner(folder, project);
      for (int index = 0; index < steps.size(); index++) {
        Step step = steps.get(index);
        try {
          if (index + 1 < steps.size() && steps.get(index + 1).command().equals("fails")) {
            runner.fails(step, steps.get(++index));
          } else {
            runner.perform(step);
          }
        } catch (AssertionError | IOException | RuntimeException failure) {
          throw new AssertionError(
              name + ":" + step.line() + ": " + step.command() + ": " + failure.getMessage(),
              failure);
        }
      }
      if (project.isQuick()) {
        project.verifyPast();
      }
    }
  }

  private static boolean isExpectation(Step step) {
    return Set.of("fails", "diff", "strategies", "rows").contains(step.command());
  }

  private void fails(Step step, Step error) {
    Function<Project, Report> write = write(step);
    assertThat(error.entries()).as("the expected error").isNotEmpty();
    assertThatThrownBy(() -> project.write(write))
        .isInstanceOf(ConsortException.class)
        .hasMessageContainingAll(error.entries().toArray(String[]::new));
  }

  private void perform(Step step) throws IOException {
    List<String> arguments = step.arguments();
    switch (step.command()) {
      case "write" -> save(step);
      case "append" -> {
        int times = arguments.size() > 1 ? Integer.parseInt(arguments.get(1)) : 1;
        Path file = folder.resolve(arguments.get(0));
        Files.writeString(file, step.text().repeat(times), StandardOpenOption.APPEND);
      }
      case "remove" -> Files.delete(folder.resolve(arguments.get(0)));
      case "reopen" -> project.reopen();
      case "diff" ->
          assertThat(diff(arguments)).containsExactlyInAnyOrderElementsOf(step.entries());
      case "rows" ->
          assertThat(arguments.stream().flatMap(name -> project.rows(name).stream()))
              .containsExactlyInAnyOrderElementsOf(step.entries());
      case "strategies" ->
          assertThat(report.relations())
              .map(relation -> relation.name() + " " + relation.strategy())
              .containsAll(step.entries());
      default -> {
        report = project.write(write(step));
        project.verify();
      }
    }
  }

  private void save(Step step) throws IOException {
    List<String> manner = step.arguments().subList(1, step.arguments().size());
    assertThat(manner).isSubsetOf("crlf", "bom", "gzip");
    String text = manner.contains("crlf") ? step.text().replace("\n", "\r\n") : step.text();
    Path file = folder.resolve(step.arguments().get(0));
    Files.createDirectories(file.getParent());
    try (OutputStream plain = Files.newOutputStream(file);
        OutputStream out = manner.contains("gzip") ? new GZIPOutputStream(plain) : plain) {
      out.write(((manner.contains("bom") ? "\uFEFF" : "") + text).getBytes(UTF_8));
    }
  }

  private List<String> diff(List<String> names) {
    Stream<String> shown =
        names.isEmpty()
            ? project.diff().keySet().stream().filter(name -> !isSource(name))
            : names.stream().map(Relation::nodeOf);
    return shown.flatMap(name -> project.diff().getOrDefault(name, List.of()).stream()).toList();
  }

  private boolean isSource(String name) {
    return project.relations().stream()
        .anyMatch(each -> each.node().equals(name) && each.kind() == Relation.Kind.SOURCE);
  }

  private Function<Project, Report> write(Step step) {
    List<String> dropped = step.arguments().stream().dropWhile("drop"::equals).toList();
    return switch (step.command()) {
      case "sync" -> open -> open.sync(INCREMENTAL.dropping(dropped));
      case "refresh" -> open -> open.refresh(INCREMENTAL);
      case "change" -> open -> open.apply(step.entries().stream().map(this::change), INCREMENTAL);
      case "delete" ->
          open -> open.delete(step.entries().stream().map(this::pattern).toList(), INCREMENTAL);
      case "decide" ->
          open ->
              open.decide(
                  step.entries().stream().map(ScriptRunner::decision).toList(), INCREMENTAL);
      default -> throw new IllegalArgumentException("no such step");
    };
  }

  private static Decision decision(String line) {
    String[] parts = line.split(" ", 2);
    return new Decision(Decision.Verdict.valueOf(parts[0].toUpperCase(Locale.ROOT)), parts[1]);
  }

  private Change change(String line) {
    assertThat(line).matches("[+-] .*");
    var fact = ParsedRow.fact(line.substring(2), project.relations());
    int weight = line.startsWith("+") ? 1 : -1;
    return new Change(fact.relation().name(), weight, fact.row(), Place.NOWHERE);
  }

  private RowPattern pattern(String line) {
    var pattern = ParsedRow.pattern(line, project.relations());
    Map<Integer, Object> values = new HashMap<>();
    for (int column = 0; column < pattern.cells().size(); column++) {
      if (pattern.cells().get(column) instanceof WrittenCell.Value cell) {
        values.put(column, cell.value());
      }
    }
    return new RowPattern(pattern.relation().name(), values, Place.NOWHERE);
  }
}
