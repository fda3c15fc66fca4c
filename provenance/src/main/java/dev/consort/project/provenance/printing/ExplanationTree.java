package dev.consort.project.provenance.printing;

import dev.consort.algebra.values.UnknownSpelling;
import dev.consort.project.provenance.Explanation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Draws an explanation as a tree. What is behind a row is drawn once, where the row first occurs.
 */
public final class ExplanationTree {
  /** Deeper lines give their depth as a number, so that a long chain stays linear in size. */
  private static final int DEEPEST_INDENT = 40;

  private static final int NO_ROW = -1;

  /** A line that is yet to be drawn: a row, or else a text with the lines under it. */
  private record Item(int row, String text, List<Item> children) {
    static Item saying(String text) {
      return new Item(NO_ROW, text, List.of());
    }
  }

  private record Level(int row, Iterator<Item> items, String indent) {}

  private final Explanation explanation;
  private final Set<Integer> drawn = new HashSet<>();
  private final Set<Integer> onPath = new HashSet<>();

  private ExplanationTree(Explanation explanation) {
    this.explanation = explanation;
  }

  /** Gives at most {@code limit} lines, and then one that says what was left out. */
  public static void print(Explanation explanation, long limit, Consumer<String> lines) {
    long all = new ExplanationTree(explanation).draw(limit, lines);
    if (all > limit) {
      lines.accept("… cut off: " + (all - limit) + " more lines (raise --limit to see them)");
    }
    if (explanation.isCut()) {
      lines.accept("… cut off: there are more rows than can be explained at once");
    }
  }

  private long draw(long limit, Consumer<String> lines) {
    long count = 0;
    Deque<Level> path = new ArrayDeque<>();
    path.push(
        new Level(NO_ROW, rows(IntStream.range(0, explanation.asked()).boxed()).iterator(), ""));
    while (!path.isEmpty()) {
      Level level = path.element();
      if (!level.items().hasNext()) {
        onPath.remove(path.pop().row());
        continue;
      }
      Item item = level.items().next();
      item = item.row() == NO_ROW ? item : opened(item.row());
      boolean isLast = !level.items().hasNext();
      int depth = path.size() - 1;
      String twig = depth > DEEPEST_INDENT ? "[" + depth + "] " : isLast ? "└─ " : "├─ ";
      if (++count <= limit) {
        lines.accept(
            (depth == 0 ? "" : level.indent() + twig) + UnknownSpelling.readable(item.text()));
      }
      String indent = depth == 0 || depth > DEEPEST_INDENT ? "" : isLast ? "   " : "│  ";
      path.push(new Level(item.row(), item.children().iterator(), level.indent() + indent));
    }
    return count;
  }

  private Item opened(int row) {
    Explanation.Entry entry = explanation.entries().get(row);
    List<Explanation.Derivation> derivations = entry.derivations();
    List<Item> children = new ArrayList<>();
    entry.notes().forEach(note -> children.add(Item.saying(note)));
    String text = entry.fact().toString();
    if (derivations.size() == 1) {
      text += "  " + Words.of(derivations.get(0));
      children.addAll(behind(derivations.get(0)));
    } else {
      derivations.forEach(each -> children.add(new Item(NO_ROW, Words.of(each), behind(each))));
    }
    if (entry.isCut()) {
      children.add(Item.saying("… cut off: more rows are behind this one"));
    }
    if (!children.isEmpty() && !drawn.add(row)) {
      return Item.saying(
          entry.fact() + (onPath.contains(row) ? "  (a cycle: see above)" : "  (see above)"));
    }
    onPath.add(row);
    return new Item(row, text, children);
  }

  private static List<Item> behind(Explanation.Derivation derivation) {
    return Stream.concat(
            rows(derivation.premises().stream()).stream(),
            derivation.absent().stream().map(pattern -> Item.saying("no " + pattern)))
        .toList();
  }

  private static List<Item> rows(Stream<Integer> rows) {
    return rows.map(row -> new Item(row, "", List.of())).toList();
  }
}
