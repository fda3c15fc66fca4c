package dev.consort.cli.project;

import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.OutputFormat;
import dev.consort.formats.output.RowWriter;
import dev.consort.project.Conflict;
import dev.consort.project.Project;
import dev.consort.project.RowPattern;
import dev.consort.project.Snapshot;
import dev.consort.project.printing.Rows;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code consort conflicts}. */
@Command(
    description = {
      "List the rows that share a key, and the rejections that match nothing.",
      "A table has a line per row, written as `accept` takes it. JSON has an object per conflict."
    })
public final class ConflictsCommand extends ProjectCommand {
  private static final String STALE = "stale";

  @Mixin FormatOption format = new FormatOption();

  @Option(names = "--open", description = "Only the conflicts that wait for a decision here.")
  boolean onlyOpen;

  @Override
  protected int run(Project project, Progress progress) {
    OutputFormat chosen = format.or(OutputFormat.TABLE);
    boolean asJson = chosen == OutputFormat.JSON;
    List<String> columns =
        asJson
            ? List.of("relation", "status", "key", "sides")
            : List.of("status", "outcome", "row", "peers");
    // Fails, before any header is printed, if the project has never been synced.
    project.program();
    try (Snapshot snapshot = project.snapshot()) {
      progress.close();
      try (RowWriter out = terminal().rows(chosen, columns)) {
        snapshot.conflicts(
            conflict -> {
              boolean isOwn = Relation.peerOf(conflict.relation().node()).isEmpty();
              if (!onlyOpen || (conflict.isOpen() && isOwn)) {
                (asJson ? List.of(object(conflict)) : lines(conflict)).forEach(out::write);
              }
            });
        if (!onlyOpen) {
          snapshot.staleRejections(
              pattern -> out.write(stale(pattern, snapshot.relation(pattern.relation()), asJson)));
        }
      }
    }
    return Main.SUCCESS;
  }

  private static List<List<Object>> lines(Conflict conflict) {
    return conflict.sides().stream()
        .map(
            side ->
                List.<Object>of(
                    status(conflict),
                    outcome(side),
                    Values.fact(conflict.relation(), side.row()),
                    String.join(", ", side.peers())))
        .toList();
  }

  private static List<Object> object(Conflict conflict) {
    List<String> names = Rows.columns(conflict.relation());
    String sides =
        conflict.sides().stream()
            .map(
                side ->
                    "{\"row\":%s,\"outcome\":\"%s\",\"peers\":%s}"
                        .formatted(
                            Rows.object(names, side.row()),
                            outcome(side),
                            side.peers().stream()
                                .map(Values::literal)
                                .collect(Collectors.joining(",", "[", "]"))))
            .collect(Collectors.joining(",", "[", "]"));
    String key =
        Rows.object(List.copyOf(conflict.key().keySet()), new ArrayList<>(conflict.key().values()));
    return List.of(
        conflict.relation().name(), status(conflict), new JsonLiteral(key), new JsonLiteral(sides));
  }

  private static List<Object> stale(RowPattern pattern, Relation relation, boolean asJson) {
    if (!asJson) {
      return List.of(STALE, "rejected", Values.pattern(relation, pattern), "");
    }
    List<String> names =
        pattern.values().keySet().stream().map(Rows.columns(relation)::get).toList();
    return List.of(
        relation.name(),
        STALE,
        new JsonLiteral(Rows.object(names, new ArrayList<>(pattern.values().values()))),
        new JsonLiteral("[]"));
  }

  private static String status(Conflict conflict) {
    return conflict.isOpen() ? "open" : "settled";
  }

  private static String outcome(Conflict.Side side) {
    return side.standing().name().toLowerCase(Locale.ROOT);
  }
}
