package dev.consort.cli.project;

import dev.consort.project.Decision;
import dev.consort.project.Project;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code consort accept}, {@code reject} and {@code forget}. */
public abstract class DecideCommand extends WritingCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "FACT",
      description = "A row such as 'species(\"Pan\", 2)'.")
  List<String> rows = new ArrayList<>();

  private final Decision.Verdict verdict;

  DecideCommand(Decision.Verdict verdict) {
    this.verdict = verdict;
  }

  @Override
  protected final Report write(Project project, WriteOptions options) {
    return project.decide(rows.stream().map(row -> new Decision(verdict, row)).toList(), options);
  }

  /**
   * A mistyped rejection is no error, since its row may come later, but must not look like a
   * success.
   */
  @Override
  protected final void remark(Report report) {
    if (verdict == Decision.Verdict.REJECT
        && report.relations().stream()
            .allMatch(relation -> relation.inserted() + relation.deleted() == 0)) {
      terminal()
          .err()
          .println(
              "no row was removed: `consort conflicts` lists the rejections that match nothing");
    }
  }

  /** {@code consort accept}. */
  @Command(
      description = {
        "Make a row true here, whatever else says.",
        "The decision is written to curation.dl, and applied alone."
      })
  public static final class Accept extends DecideCommand {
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
  public static final class Reject extends DecideCommand {
    public Reject() {
      super(Decision.Verdict.REJECT);
    }
  }

  /** {@code consort forget}. */
  @Command(
      description = {
        "Withdraw the decision on a row.",
        "It is removed from curation.dl, and that alone is applied."
      })
  public static final class Forget extends DecideCommand {
    public Forget() {
      super(Decision.Verdict.FORGET);
    }
  }
}
