package dev.consort.cli.project;

import dev.consort.algebra.program.Program;
import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.formats.Printable;
import dev.consort.formats.output.OutputFormat;
import dev.consort.project.Decision;
import dev.consort.project.DecisionReport;
import dev.consort.project.Project;
import dev.consort.project.RecordedDecision;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.curation.DecisionReader;
import dev.consort.project.printing.ReportJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort accept}, {@code reject} and {@code forget}. */
public abstract class DecideCommand extends WritingCommand {
  private static final int MOST_REMARKS = 20;

  @Parameters(
      arity = "0..*",
      paramLabel = "FACT",
      description = "A row such as 'species(\"Pan\", 2)'.")
  List<String> rows = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description =
          "Read rows from a file, or - for standard input: facts, one a line, or what `conflicts` exports.")
  @Nullable String from;

  @Option(names = "--dry-run", description = "Show the rows that would change, and change nothing.")
  boolean dryRun;

  private final Decision.Verdict verdict;
  private @Nullable DecisionReport decided;

  DecideCommand(Decision.Verdict verdict) {
    this.verdict = verdict;
  }

  /** Why the rows are decided so, where a file does not say. */
  String reason() {
    return "";
  }

  @Override
  protected final int run(Project project, Progress progress) throws IOException {
    if (rows.isEmpty() && from == null) {
      throw misuse("name a row, or a file of rows with --from");
    }
    if (!dryRun) {
      return super.run(project, progress);
    }
    return project
        .curator()
        .preview(
            decisions(project),
            options(progress),
            (preview, snapshot) -> {
              progress.close();
              if (json) {
                terminal().println(ReportJson.of(preview, snapshot, Long.MAX_VALUE));
              } else {
                try (var printer = new DiffPrinter(terminal(), OutputFormat.TABLE, progress)) {
                  snapshot.diff(printer);
                }
                long changed =
                    preview.report().relations().stream()
                        .mapToLong(each -> each.inserted() + each.deleted())
                        .sum();
                terminal()
                    .println(Reports.count(changed, "row") + " would change; nothing was decided");
              }
              remark(preview, "would withdraw ");
              return Main.SUCCESS;
            });
  }

  @Override
  protected final Report write(Project project, WriteOptions options) throws IOException {
    decided = project.curator().decide(decisions(project), options);
    return decided.report();
  }

  @Override
  protected final String json(Report report) {
    return ReportJson.of(Objects.requireNonNull(decided)).toString();
  }

  @Override
  protected final void remark(Report report) {
    remark(Objects.requireNonNull(decided), "withdrew ");
  }

  /** A misspelt row is no error, since it may come later, but it must not look like a success. */
  private void remark(DecisionReport report, String withdrawing) {
    terminal().flush();
    say(report.withdrawn(), old -> withdrawing + old.row() + ", " + old.story());
    say(
        report.stale(),
        stale ->
            "warning: "
                + (stale.verdict() == Decision.Verdict.ACCEPT
                    ? "no source supports "
                    : "no row matches ")
                + stale.row());
  }

  private void say(
      List<RecordedDecision> decisions,
      java.util.function.Function<RecordedDecision, String> line) {
    decisions.stream()
        .limit(MOST_REMARKS)
        .map(line)
        .forEach(text -> terminal().err().print(Printable.escape(text) + "\n"));
    if (decisions.size() > MOST_REMARKS) {
      terminal()
          .err()
          .print("and " + (decisions.size() - MOST_REMARKS) + " more, which --json lists\n");
    }
  }

  private List<Decision> decisions(Project project) throws IOException {
    List<Decision> decisions = new ArrayList<>();
    rows.forEach(row -> decisions.add(new Decision(verdict, row)));
    if (from != null) {
      try (ArgumentFile file = ArgumentFile.of(from, folder(), terminal())) {
        Program program = project.programToChange();
        file.whileUnchanged(
            () -> decisions.addAll(DecisionReader.read(file.input(), verdict, program)));
      }
    }
    decisions.replaceAll(
        each -> each.attribution().reason().isEmpty() ? each.because(reason()) : each);
    return decisions;
  }

  /** A decision that is recorded, and so can have a reason. */
  abstract static class Reasoned extends DecideCommand {
    @Option(
        names = "--reason",
        paramLabel = "TEXT",
        description = "Why. It is kept with the decision, and is not published.")
    String reason = "";

    Reasoned(Decision.Verdict verdict) {
      super(verdict);
    }

    @Override
    final String reason() {
      return reason;
    }
  }

  /** {@code consort accept}. */
  @Command(
      description = {
        "Make a row true here, whatever else says.",
        "The decision is written to curation.dl, and applied alone."
      })
  public static final class Accept extends Reasoned {
    public Accept() {
      super(Decision.Verdict.ACCEPT);
    }
  }

  /** {@code consort reject}. */
  @Command(
      description = {
        "Make a row false here, and derive nothing from it.",
        "`_` matches any value. The decision is written to curation.dl, and applied alone."
      })
  public static final class Reject extends Reasoned {
    public Reject() {
      super(Decision.Verdict.REJECT);
    }
  }

  /** {@code consort forget}. */
  @Command(
      description = {
        "Withdraw the decision on a row, or all that a pattern covers.",
        "It is removed from curation.dl, and that alone is applied."
      })
  public static final class Forget extends DecideCommand {
    public Forget() {
      super(Decision.Verdict.FORGET);
    }
  }
}
