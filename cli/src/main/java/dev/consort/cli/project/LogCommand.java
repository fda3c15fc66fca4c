package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.Project;
import dev.consort.project.Revision;
import dev.consort.project.RevisionText;
import dev.consort.project.RowEvent;
import dev.consort.project.Snapshot;
import dev.consort.project.Tag;
import dev.consort.project.Version;
import dev.consort.project.printing.HistoryJson;
import dev.consort.project.printing.ReportJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort log}. */
@Command(description = "List the versions, oldest first, or say when a row came and went, and why.")
public final class LogCommand extends ProjectCommand {
  private static final int USUAL_EVENTS = 50;
  private static final List<String> COLUMNS =
      List.of("version", "time", "command", "relations", "author", "tags");

  @Parameters(
      arity = "0..1",
      paramLabel = "FACT",
      description = "A row as a rule writes it. It may hold `_`.")
  @Nullable String fact;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Only the latest N lines. Default: all versions, or 50 for a FACT.")
  @Nullable Integer limit;

  @Mixin FormatOption format = new FormatOption();

  @Override
  protected int run(Project project, Progress progress) {
    if (limit != null && limit < 1) {
      throw misuse("--limit must be at least 1");
    }
    if (fact == null) {
      printVersions(project, progress, format.or(OutputFormat.TABLE));
    } else {
      printEvents(fact, project, progress, format.or(OutputFormat.TABLE));
    }
    return Main.SUCCESS;
  }

  private void printVersions(Project project, Progress progress, OutputFormat chosen) {
    List<Version> log;
    try (Snapshot snapshot = project.snapshot()) {
      log = snapshot.log();
    }
    List<Tag> tags = project.history().tags();
    progress.close();
    boolean isJson = chosen == OutputFormat.JSON;
    List<String> columns = new ArrayList<>(COLUMNS);
    columns.addAll(
        isJson ? List.of("decisions", "publications", "definitions") : List.of("details"));
    try (RowWriter out = terminal().rows(chosen, columns)) {
      for (Version version :
          log.subList(limit == null ? 0 : Math.max(0, log.size() - limit), log.size())) {
        List<String> names =
            tags.stream().filter(tag -> tag.version() == version.number()).map(Tag::name).toList();
        List<Object> line =
            new ArrayList<>(List.of(version.number(), version.time(), version.command()));
        line.addAll(
            isJson ? asJson(version, names) : asText(version, names, chosen == OutputFormat.TABLE));
        out.write(line);
      }
    }
  }

  private static List<Object> asJson(Version version, List<String> tags) {
    Revision revision = version.revision();
    return List.of(
        new JsonLiteral(ReportJson.of(version.relations())),
        version.author(),
        json(tags),
        json(HistoryJson.decisions(revision)),
        json(HistoryJson.publications(revision)),
        json(HistoryJson.definitions(revision)));
  }

  private static List<Object> asText(Version version, List<String> tags, boolean isShort) {
    String relations =
        version.relations().stream()
            .map(each -> each.name() + " " + Reports.change(each))
            .collect(Collectors.joining(", "));
    return List.of(
        relations,
        version.author(),
        String.join(", ", tags),
        RevisionText.of(version.revision(), isShort));
  }

  private void printEvents(
      String pattern, Project project, Progress progress, OutputFormat chosen) {
    int most = Objects.requireNonNullElse(limit, USUAL_EVENTS);
    List<RowEvent> events = AtOption.history(project, progress).of(pattern, most);
    long oldest = project.history().extent().oldest();
    progress.close();
    if (chosen == OutputFormat.JSON) {
      events.forEach(event -> terminal().println(HistoryJson.of(event).toString()));
    } else {
      try (RowWriter out =
          terminal()
              .rows(
                  chosen,
                  List.of("version", "time", "author", "command", "change", "fact", "because"))) {
        events.forEach(event -> out.write(line(event)));
      }
    }
    terminal().flush();
    if (events.size() == most && limit == null) {
      AtOption.note(
          List.of("these are the latest " + most + "; --limit shows more"), terminal(), progress);
    } else if (events.size() < most && oldest > 1) {
      AtOption.note(List.of("the history begins with version " + oldest), terminal(), progress);
    }
  }

  private static List<Object> line(RowEvent event) {
    Version version = event.version();
    long copies = Math.abs(event.weight());
    return List.of(
        version.number(),
        version.time(),
        version.author(),
        version.command(),
        (event.weight() > 0 ? "came" : "went") + (copies == 1 ? "" : " " + copies + " times"),
        event.fact(),
        (event.isCertain() || event.causes().isEmpty() ? "" : "probably ")
            + String.join("; ", event.causes()));
  }

  private static JsonLiteral json(List<?> values) {
    return new JsonLiteral(ValueSpelling.json(values));
  }
}
