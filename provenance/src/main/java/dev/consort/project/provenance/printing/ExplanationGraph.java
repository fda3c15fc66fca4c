package dev.consort.project.provenance.printing;

import dev.consort.algebra.values.UnknownSpelling;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.provenance.Explanation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes an explanation for programs: as JSON, or as a Graphviz graph. */
public final class ExplanationGraph {
  private ExplanationGraph() {}

  /** One object. Its {@code rows} refer to each other by {@code id}, so cycles need no nesting. */
  public static String json(Explanation explanation) {
    List<Explanation.Entry> entries = explanation.entries();
    return new JsonObject()
        .put("asked", IntStream.range(0, explanation.asked()).boxed().toList())
        .put("cut", explanation.isCut())
        .put(
            "rows",
            IntStream.range(0, entries.size()).mapToObj(id -> json(id, entries.get(id))).toList())
        .toString();
  }

  /**
   * Rows are boxes and derivations are ellipses. Rows past the first {@code limit} become one box.
   */
  public static void dot(Explanation explanation, long limit, Consumer<String> lines) {
    lines.accept("digraph why {");
    lines.accept("  rankdir=BT;");
    lines.accept("  node [shape=box];");
    List<Explanation.Entry> entries = explanation.entries();
    for (int row = 0; row < Math.min(limit, entries.size()); row++) {
      Explanation.Entry entry = entries.get(row);
      List<String> label = new ArrayList<>(List.of(entry.fact().toString()));
      label.addAll(entry.notes());
      lines.accept(
          "  r"
              + row
              + " [label="
              + quoted(label)
              + (row < explanation.asked() ? ", penwidth=2" : "")
              + "];");
      for (int index = 0; index < entry.derivations().size(); index++) {
        Explanation.Derivation derivation = entry.derivations().get(index);
        String name = "d" + row + "_" + index;
        List<String> words =
            Stream.concat(
                    Stream.of(Words.of(derivation)),
                    derivation.absent().stream().map(pattern -> "no " + pattern))
                .toList();
        lines.accept("  " + name + " [shape=ellipse, label=" + quoted(words) + "];");
        lines.accept("  " + name + " -> r" + row + ";");
        derivation.premises().stream()
            .map(premise -> premise < limit ? "r" + premise : "cut")
            .distinct()
            .forEach(premise -> lines.accept("  " + premise + " -> " + name + ";"));
      }
      if (entry.isCut()) {
        lines.accept("  cut -> r" + row + ";");
      }
    }
    if (explanation.isCut() || entries.size() > limit) {
      lines.accept("  cut [style=dashed, label=\"cut off: more rows\"];");
    }
    lines.accept("}");
  }

  private static JsonObject json(int id, Explanation.Entry entry) {
    return Words.naming(new JsonObject().put("id", id), entry.fact())
        .put("cut", entry.isCut())
        .put("notes", readable(entry.notes()))
        .put("derivations", entry.derivations().stream().map(ExplanationGraph::json).toList());
  }

  private static JsonObject json(Explanation.Derivation derivation) {
    return new JsonObject()
        .put("kind", Words.name(derivation.kind()))
        .put("rule", derivation.rule().isEmpty() ? null : derivation.rule())
        .put("place", Words.place(derivation.place()))
        .put("peers", derivation.peers())
        .put("copies", derivation.copies())
        .put("premises", derivation.premises())
        .put("absent", readable(derivation.absent()))
        .put("notes", derivation.notes())
        .putIf(derivation.decision() != null, "decision", DecisionJson.of(derivation.decision()));
  }

  /** Graphviz reads entities in a label, so an ampersand is escaped too. */
  private static String quoted(List<String> lines) {
    return readable(lines).stream()
        .map(line -> line.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;"))
        .collect(Collectors.joining("\\n", "\"", "\""));
  }

  private static List<String> readable(List<String> texts) {
    return texts.stream().map(UnknownSpelling::readable).toList();
  }
}
