package dev.consort.cli.project;

import dev.consort.algebra.plan.Method;
import dev.consort.algebra.program.Relation;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.Printable;
import dev.consort.project.Change;
import dev.consort.project.Peers;
import dev.consort.project.Project;
import dev.consort.project.Publication;
import dev.consort.project.printing.ReportJson;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code consort publish}. */
@Command(
    description = {
      "Add a publication to the exchange.",
      "It holds the shared sources' changed rows, and the statements that define the shared relations."
    })
public final class PublishCommand extends ProjectCommand {
  private static final long ROWS_SHOWN = 20;

  @Option(names = "--dry-run", description = "List what would leave, and publish nothing.")
  boolean dryRun;

  @Option(
      names = "--rows",
      description = "With --dry-run, list every row, not just each source's first.")
  boolean allRows;

  @Option(
      names = "--snapshot",
      description = "Add whole sources too, so that latecomers replay nothing.")
  boolean snapshot;

  @Option(
      names = "--adopt",
      description = "Carry on after publications that this project has no record of.")
  boolean adopt;

  @Option(names = "--json", description = "Print what was done as one JSON object.")
  boolean json;

  private final Map<String, Long> rowsSeen = new LinkedHashMap<>();

  @Override
  protected int run(Project project, Progress progress) {
    Peers.PublishOption[] options =
        Stream.of(Peers.PublishOption.values())
            .filter(option -> option == Peers.PublishOption.SNAPSHOT ? snapshot : adopt)
            .toArray(Peers.PublishOption[]::new);
    Publication publication =
        dryRun
            ? project
                .peers()
                .planPublish((relation, change) -> list(relation, change, progress), options)
            : project.peers().publish(options);
    progress.close();
    if (json) {
      terminal().println(ReportJson.of(publication));
    } else {
      print(publication);
    }
    return Main.SUCCESS;
  }

  private void list(Relation relation, Change change, Progress progress) {
    progress.close();
    long seen = rowsSeen.merge(relation.name(), 1L, Long::sum);
    if (!json && (allRows || seen <= ROWS_SHOWN)) {
      String copies = Math.abs(change.weight()) == 1 ? "" : " × " + Math.abs(change.weight());
      terminal()
          .println(
              (change.weight() > 0 ? "+ " : "- ") + Values.fact(relation, change.row()) + copies);
    } else if (!json && seen == ROWS_SHOWN + 1) {
      terminal().println("… and more of " + relation.name() + ", which --rows lists");
    }
  }

  private void print(Publication publication) {
    if (!publication.isNew()) {
      terminal().println("nothing has changed since publication " + publication.number());
      return;
    }
    if (dryRun) {
      publication.program().stream().map(Printable::escape).forEach(terminal()::println);
    }
    List<String> parts = new ArrayList<>();
    publication.sources().stream()
        .filter(source -> source.strategy() != Method.UNCHANGED)
        .forEach(source -> parts.add(source.name() + " " + Reports.change(source)));
    if (!publication.program().isEmpty()) {
      parts.add(Reports.count(publication.program().size(), "statement"));
    }
    terminal()
        .println(
            (dryRun ? "would publish " : "published ")
                + publication.peer()
                + " "
                + publication.number()
                + (parts.isEmpty() ? "" : ": " + String.join(", ", parts)));
  }
}
