package dev.consort.broker.values;

import dev.consort.broker.message.Message;
import dev.consort.broker.message.NodeKind;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads the values of items from one message, and counts the work that a query does on it. */
public class QueryRun {
  /** A few seconds of work. */
  public static final long USUAL_BUDGET = 200_000_000;

  /** What it costs to keep an item, so that the budget bounds memory as well as time. */
  public static final int STEPS_PER_ITEM = 8;

  private static final int CHARACTERS_PER_STEP = 2;
  private static final int COMPARED_CHARACTERS_PER_STEP = 8;
  private static final int DIGITS_PER_STEP = 8;
  private static final int STEPS_PER_TIME = 16;

  private final Message message;
  private final long budget;
  private long spent;
  private @Nullable OffsetDateTime now;

  public QueryRun(Message message, long budget) {
    this.message = message;
    this.budget = budget;
  }

  public final Message message() {
    return message;
  }

  /** The time in UTC, the same for every query on this message. */
  public final OffsetDateTime now() {
    if (now == null) {
      now = OffsetDateTime.now(ZoneOffset.UTC);
    }
    return now;
  }

  /** Gives the next query a full budget. */
  protected final void renewBudget() {
    spent = 0;
  }

  protected final long spent() {
    return spent;
  }

  public final void spend(long steps) {
    spent += steps;
    if (spent > budget) {
      throw DynamicException.pastLimit("the query takes more than " + budget + " steps");
    }
  }

  public final void keep(List<Item> items, List<Item> in) {
    spend((long) STEPS_PER_ITEM * items.size());
    for (int i = 0; i < items.size(); i++) {
      in.add(items.get(i));
    }
  }

  /** The item's string value. */
  public final String text(Item item) {
    String text;
    if (item instanceof Item.Node node) {
      text = message.value(node.id());
    } else if (item instanceof Atomic atomic) {
      text = atomize(atomic).text();
    } else if (item instanceof Item.NewAttribute attribute) {
      text = attribute.value();
    } else {
      text = ((NewElement) item).text(this);
    }
    spend(1 + text.length() / CHARACTERS_PER_STEP);
    return text;
  }

  public final String join(List<Item> items, String separator) {
    spend((long) items.size() * separator.length());
    StringJoiner joined = new StringJoiner(separator);
    items.forEach(item -> joined.add(text(item)));
    return joined.toString();
  }

  public final Atomic atomize(Item item) {
    if (item instanceof Atomic atomic) {
      spend(stepsToUse(atomic));
      return atomic;
    }
    NodeKind kind = item instanceof Item.Node node ? message.kind(node.id()) : NodeKind.ELEMENT;
    return kind == NodeKind.COMMENT || kind == NodeKind.INSTRUCTION
        ? new Atomic.Text(text(item))
        : new Atomic.Untyped(text(item));
  }

  /** A variable can offer one long value any number of times, so each use is paid for. */
  private static long stepsToUse(Atomic value) {
    if (value instanceof Atomic.Exact exact) {
      long words =
          Math.max(exact.value().precision(), Math.abs(exact.value().scale())) / DIGITS_PER_STEP;
      return words * words;
    }
    if (TimeArithmetic.isTemporal(value)) {
      return STEPS_PER_TIME;
    }
    return Comparison.isText(value) ? value.text().length() / COMPARED_CHARACTERS_PER_STEP : 0;
  }

  /** The value of a sequence that may hold one item at most; {@code user} is named if not. */
  public final @Nullable Atomic optional(List<Item> items, Object user) {
    Item item = atMostOne(items, user);
    return item == null ? null : atomize(item);
  }

  public static @Nullable Item atMostOne(List<Item> items, Object user) {
    if (items.size() > 1) {
      throw DynamicException.wrongType(
          user + " takes one value, and was given " + items.size() + "; pick one, as with [1]");
    }
    return items.isEmpty() ? null : items.get(0);
  }

  /** The effective boolean value. */
  public static boolean truth(List<Item> items) {
    if (items.isEmpty()) {
      return false;
    }
    if (items instanceof NodeSlice || !(items.get(0) instanceof Atomic first)) {
      return true;
    }
    if (items.size() > 1) {
      throw new DynamicException("FORG0006", "several plain values are neither true nor false");
    }
    if (TimeArithmetic.isTemporal(first)) {
      throw new DynamicException("FORG0006", "an " + first.type() + " is neither true nor false");
    }
    if (first instanceof Atomic.Bool bool) {
      return bool.value();
    }
    if (first instanceof Atomic.Exact exact) {
      return exact.value().signum() != 0;
    }
    return first instanceof Atomic.Real real
        ? Math.abs(real.toDouble()) > 0
        : !first.text().isEmpty();
  }
}
