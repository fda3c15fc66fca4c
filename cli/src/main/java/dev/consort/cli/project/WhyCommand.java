package dev.consort.cli.project;

import dev.consort.cli.Main;
import dev.consort.cli.terminal.Progress;
import dev.consort.project.Project;
import dev.consort.project.Snapshot;
import dev.consort.project.provenance.Explanation;
import dev.consort.project.provenance.Formula;
import dev.consort.project.provenance.Provenance;
import dev.consort.project.provenance.printing.ExplanationGraph;
import dev.consort.project.provenance.printing.ExplanationTree;
import dev.consort.project.provenance.printing.FormulaText;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.provenance.semirings.Model;
import dev.consort.project.provenance.semirings.Semiring;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code consort why}. */
@Command(
    description = {
      "Show a shortest proof of a row, down to source rows.",
      "With `_` in the fact, each row that matches is explained."
    })
public final class WhyCommand extends ProjectCommand {
  private static final long USUAL_LIMIT = 1000;

  /** What {@code --format} takes. */
  enum Style {
    TEXT,
    TABLE,
    JSON,
    DOT
  }

  @Parameters(
      paramLabel = "FACT",
      description = "A row as a rule writes it, such as 'ancestor(\"a\", \"c\")'.")
  String fact = "";

  @Option(names = "--all", description = "Show every derivation, cycles included.")
  boolean all;

  @Option(
      names = "--as",
      paramLabel = "KIND",
      description =
          "Evaluate the row's provenance as polynomial, boolean-polynomial, trio, why, lineage, posbool, count, cost, confidence or clearance.")
  @Nullable String kind;

  @Mixin WeightOption weights = new WeightOption();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text, json or dot.")
  Style style = Style.TEXT;

  @Option(names = "--json", description = "The same as --format json.")
  boolean json;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description =
          "Cut off after N lines, terms or rows of a graph. Default: 1000, and none for JSON.")
  @Nullable Long limit;

  @Mixin AtOption at = new AtOption();

  @Override
  protected int run(Project project, Progress progress) {
    style = json ? Style.JSON : style;
    Semiring<?> semiring = semiring();
    checkOptions(semiring);
    long most =
        Objects.requireNonNullElse(limit, style == Style.JSON ? Long.MAX_VALUE : USUAL_LIMIT);
    Consumer<String> lines =
        line -> {
          progress.close();
          terminal().println(line);
        };
    try (Snapshot snapshot = at.snapshot(project, terminal(), progress)) {
      progress.now("following derivations");
      Provenance provenance = snapshot.provenance();
      if (semiring instanceof Measure measure) {
        lines.accept(FormulaText.json(provenance.measure(fact, measure, weights.columns)));
      } else if (semiring instanceof Model model) {
        print(provenance.formula(fact, model), most, lines);
      } else {
        print(all ? provenance.whyAll(fact) : provenance.why(fact), most, lines);
      }
    }
    return Main.SUCCESS;
  }

  private void print(Formula formula, long most, Consumer<String> lines) {
    if (style == Style.JSON) {
      lines.accept(FormulaText.json(formula, most));
    } else {
      FormulaText.print(formula, most, lines);
    }
  }

  private void print(Explanation explanation, long most, Consumer<String> lines) {
    switch (style) {
      case TEXT, TABLE -> ExplanationTree.print(explanation, most, lines);
      case JSON -> lines.accept(ExplanationGraph.json(explanation));
      case DOT -> ExplanationGraph.dot(explanation, most, lines);
    }
  }

  private @Nullable Semiring<?> semiring() {
    if (kind == null) {
      return null;
    }
    Map<String, Semiring<?>> known = Semiring.byName();
    Semiring<?> named = known.get(kind.toLowerCase(Locale.ROOT));
    if (named == null) {
      throw misuse("unknown kind `" + kind + "`: --as takes " + String.join(", ", known.keySet()));
    }
    return named;
  }

  private void checkOptions(@Nullable Semiring<?> semiring) {
    if (semiring != null && (all || style == Style.DOT)) {
      throw misuse("--as gives a value, so it takes neither --all nor --format dot");
    }
    if (!weights.columns.isEmpty() && !(semiring instanceof Measure)) {
      throw misuse("--weight needs --as count, cost, confidence or clearance");
    }
    if (limit != null && limit < 1) {
      throw misuse("--limit must be at least 1");
    }
    if (limit != null && semiring == null && style == Style.JSON) {
      throw misuse("--limit cannot cut a JSON graph, whose rows refer to each other");
    }
  }
}
