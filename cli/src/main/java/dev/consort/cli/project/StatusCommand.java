package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Project;
import dev.consort.project.Status;
import dev.consort.server.status.StatusJson;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code consort status}. */
@Command(
    description = {
      "Say when each source was last read, what is stalled, and which saved files wait for a sync.",
      "It exits with 1 if anything is stalled."
    })
public final class StatusCommand extends ProjectCommand {
  @Option(names = "--json", description = "Print it as one JSON object.")
  boolean json;

  @Override
  protected int run(Project project, Progress progress) throws IOException {
    requireProgram();
    Status status = project.status();
    List<String> waiting = project.waitingFiles();
    progress.close();
    if (json) {
      terminal().println(StatusJson.of(status, waiting).toString());
    } else {
      print(status, waiting);
    }
    return status.isOk() ? Main.SUCCESS : Main.FAILURE;
  }

  private void print(Status status, List<String> waiting) {
    String version = status.version() == 0 ? "never synced" : "version " + status.version();
    terminal().println(version + ": " + (status.isOk() ? "ok" : "stalled"));
    printSources(status.sources());
    printStalled(status.stalled());
    if (!waiting.isEmpty()) {
      terminal().println("waiting for a sync: " + String.join(", ", waiting));
    }
    if (!status.fileFailure().isEmpty()) {
      terminal().println("the saved files cannot be synced");
    }
    terminal().flush();
    Stream.concat(
            status.stalled().stream().map(Status.Stalled::cause), Stream.of(status.fileFailure()))
        .flatMap(List::stream)
        .distinct()
        .forEach(errors()::print);
  }

  private void printSources(List<Status.Source> sources) {
    if (sources.isEmpty()) {
      return;
    }
    boolean holdsWal = sources.stream().anyMatch(source -> source.heldWalBytes() != null);
    List<String> columns =
        List.of("source", "kind", "last read", "lag", "WAL held").subList(0, holdsWal ? 5 : 4);
    Instant now = Instant.now();
    try (RowWriter table = terminal().rows(OutputFormat.TABLE, columns)) {
      for (Status.Source source : sources) {
        List<@Nullable Object> row =
            List.of(
                source.name(),
                source.kind(),
                source.lastRead() == null ? "unknown" : spelt(source.lastRead()),
                source.lag(now).map(StatusCommand::spelt).orElse("unknown"),
                source.heldWalBytes() == null
                    ? ""
                    : "%.1f MB".formatted(source.heldWalBytes() / 1e6));
        table.write(row.subList(0, columns.size()));
      }
    }
    StatusNotes.ofSources(sources).forEach(terminal()::println);
  }

  private void printStalled(List<Status.Stalled> stalled) {
    if (stalled.isEmpty()) {
      return;
    }
    try (RowWriter table =
        terminal().rows(OutputFormat.TABLE, List.of("stalled", "at version", "since", "cause"))) {
      for (Status.Stalled each : stalled) {
        table.write(List.of(each.name(), each.version(), spelt(each.since()), each.reason()));
      }
    }
  }

  private static String spelt(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static String spelt(Duration lag) {
    if (lag.toMinutes() < 2) {
      return BigDecimal.valueOf(lag.toMillis() / 100, 1) + " s";
    }
    if (lag.toHours() < 2) {
      return lag.toMinutes() + " min";
    }
    return lag.toDays() < 2 ? lag.toHours() + " h" : lag.toDays() + " days";
  }
}
