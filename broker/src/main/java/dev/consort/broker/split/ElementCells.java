package dev.consort.broker.split;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.MessageException;
import dev.consort.broker.plan.PlanFrame;
import dev.consort.broker.syntax.ParsedQuery;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of a row from its element, by paths such as {@code accession[1]} or {@code
 * sequence/@mass}. A name without a prefix matches in any namespace. One thread uses it.
 */
public final class ElementCells {
  /** A value, and the line of the element that it came from. */
  public record Cell(String text, int line) {}

  private final Extractor extractor = new Extractor();
  private final List<Extractor.Extraction> paths = new ArrayList<>();
  private @Nullable PlanFrame row;

  /**
   * Adds a path, and returns the number by which to read it.
   *
   * @throws IllegalArgumentException if it is invalid or looks outside the row, with the reason
   */
  public int add(String path) {
    ParsedQuery query = SplitPath.parse(path);
    paths.add(extractor.prepare(query.body(), query.constants()));
    return paths.size() - 1;
  }

  /** Turns to a row, as a {@link Splitter} gives it. */
  public void open(Message element) {
    row = extractor.open(element);
  }

  /** All that a path finds in the present row. */
  public List<Cell> read(int path) throws MessageException {
    PlanFrame frame = Objects.requireNonNull(row, "no row is open");
    int rowLine = frame.message().line(1);
    try {
      List<Cell> cells = new ArrayList<>(1);
      for (Item item : paths.get(path).from(frame)) {
        int line = item instanceof Item.Node node ? frame.message().line(node.id()) : rowLine;
        cells.add(new Cell(frame.text(item), line));
      }
      return cells;
    } catch (DynamicException error) {
      throw new MessageException(error.reason(), rowLine, 0);
    }
  }
}
