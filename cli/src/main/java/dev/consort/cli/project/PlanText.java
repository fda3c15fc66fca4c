package dev.consort.cli.project;

import dev.consort.algebra.plan.Method;
import dev.consort.cli.terminal.Colour;
import dev.consort.formats.Printable;
import dev.consort.planner.Estimate;
import dev.consort.planner.edits.EditExplanation;
import dev.consort.project.DefinitionEdit;
import dev.consort.project.Plan;
import dev.consort.project.RelationReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spells a plan: a line for each relation that it touches, grouped by cause, and then totals. */
final class PlanText {
  private PlanText() {}

  static List<String> lines(Plan plan, boolean coloured) {
    List<Plan.Entry> touched = plan.entries().stream().filter(PlanText::isTouched).toList();
    Optional<DefinitionEdit> general = plan.textOf("");
    if (touched.isEmpty() && general.isEmpty()) {
      return List.of("No rows would change.");
    }
    int width = touched.stream().mapToInt(entry -> entry.outcome().name().length()).max().orElse(0);
    List<String> lines = new ArrayList<>();
    if (general.isPresent()) {
      lines.add(Colour.BOLD.paint("Project:", coloured));
      lines.addAll(labelled("edit", EditLines.of(general.get())));
    }
    for (String heading : List.of("Definitions", "Data", "Downstream")) {
      List<Plan.Entry> group =
          touched.stream().filter(entry -> heading(entry).equals(heading)).toList();
      if (!group.isEmpty()) {
        lines.add(Colour.BOLD.paint(heading + ":", coloured));
        for (Plan.Entry entry : group) {
          lines.add(line(entry, width, coloured));
          plan.textOf(entry.outcome().name())
              .ifPresent(text -> lines.addAll(labelled("edit", EditLines.of(text))));
          lines.addAll(explanation(entry));
        }
      }
    }
    long added = touched.stream().filter(entry -> entry.edit() == Plan.Edit.ADDED).count();
    long removed = touched.stream().filter(entry -> entry.edit() == Plan.Edit.REMOVED).count();
    lines.add(
        String.format(
            Locale.ROOT,
            "Plan: %d to add, %d to change, %d to remove, %d unchanged.",
            added,
            touched.size() - added - removed,
            removed,
            plan.entries().size() - touched.size()));
    return lines;
  }

  private static List<String> explanation(Plan.Entry entry) {
    EditExplanation found = entry.explanation();
    boolean isChosen = entry.outcome().strategy() != Method.RECOMPUTE;
    return Stream.of(
            labelled(isChosen ? "rewriting" : "rejected", found.rewriting()),
            labelled("search", found.searches()))
        .flatMap(List::stream)
        .toList();
  }

  private static List<String> labelled(String label, List<String> texts) {
    return IntStream.range(0, texts.size())
        .mapToObj(
            line ->
                "      %-11s%s"
                    .formatted(line == 0 ? label : "", Printable.escape(texts.get(line))))
        .toList();
  }

  private static boolean isTouched(Plan.Entry entry) {
    return entry.edit() != Plan.Edit.NONE || entry.outcome().strategy() != Method.UNCHANGED;
  }

  private static String heading(Plan.Entry entry) {
    if (entry.edit() != Plan.Edit.NONE) {
      return "Definitions";
    }
    return entry.outcome().strategy() == Method.LOAD ? "Data" : "Downstream";
  }

  private static String line(Plan.Entry entry, int width, boolean coloured) {
    String sign =
        switch (entry.edit()) {
          case ADDED -> Colour.GREEN.paint("+", coloured);
          case REMOVED -> Colour.RED.paint("-", coloured);
          case EDITED, NONE -> Colour.YELLOW.paint("~", coloured);
        };
    RelationReport outcome = entry.outcome();
    List<String> parts = new ArrayList<>();
    if (!entry.reason().isEmpty()) {
      parts.add(Printable.escape(entry.reason()));
    }
    if (entry.edit() != Plan.Edit.REMOVED) {
      parts.add(outcome.strategy() + costs(entry));
    }
    if (entry.isExact()) {
      parts.add(Reports.change(outcome) + " rows");
    }
    String padding = " ".repeat(width - outcome.name().length() + 2);
    return "  "
        + sign
        + " "
        + Printable.escape(outcome.name())
        + padding
        + String.join("; ", parts);
  }

  private static String costs(Plan.Entry entry) {
    Method method = entry.outcome().strategy();
    Estimate estimate = entry.estimate();
    if (method == Method.LOAD || method == Method.UNCHANGED) {
      return "";
    }
    boolean recomputes = method == Method.RECOMPUTE;
    double chosen = recomputes ? estimate.recomputeMillis() : estimate.incrementalMillis();
    double other = recomputes ? estimate.incrementalMillis() : estimate.recomputeMillis();
    String rival =
        " against "
            + Math.round(other)
            + " ms "
            + (!recomputes
                ? "to recompute"
                : entry.explanation().rewriting().isEmpty() ? "incrementally" : "to adapt");
    return ", about " + Math.round(chosen) + " ms" + (Double.isFinite(other) ? rival : "");
  }
}
