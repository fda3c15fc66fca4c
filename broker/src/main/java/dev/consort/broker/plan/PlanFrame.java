package dev.consort.broker.plan;

import dev.consort.broker.message.Message;
import dev.consort.broker.paths.PathStreams;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeSlice;
import dev.consort.broker.values.QueryRun;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of evaluation on one message, which subscriptions use one after another. */
public final class PlanFrame extends QueryRun {
  private static final int MOST_SHARED_STEPS = 1 << 24;
  private static final int STEPS_PER_SHARED_RESULT = 64;

  /** A variable whose value could not be computed. Only a use of it is an error. */
  private record Failed(DynamicException error) {}

  /** Asks the index which nodes meet a subscription's condition. Null if it cannot tell. */
  @FunctionalInterface
  public interface MeetingNodes {
    @Nullable NodeSlice of(int condition, NodeSlice holders);
  }

  final PathStreams streams;
  final boolean keepsDtd;
  List<Atomic> constants = List.of();
  Item focus = new Item.Node(0);
  int position = 1;
  int last = 1;

  private final Map<Object, List<Item>> shared = new HashMap<>();
  private long sharedSteps;
  private Object[] variables = new Object[8];
  private MeetingNodes meetingNodes = (condition, holders) -> null;

  public PlanFrame(Message message, PathStreams streams, boolean keepsDtd, long budget) {
    super(message, budget);
    this.streams = streams;
    this.keepsDtd = keepsDtd;
  }

  /** Turns to a subscription, given its constants and the nodes that meet its conditions. */
  public void begin(List<Atomic> newConstants, MeetingNodes newMeetingNodes) {
    constants = newConstants;
    meetingNodes = newMeetingNodes;
    renewBudget();
  }

  @Nullable NodeSlice meetingNodes(int condition, NodeSlice holders) {
    return meetingNodes.of(condition, holders);
  }

  void bind(int slot, List<Item> value) {
    store(slot, value);
  }

  void bindFailure(int slot, DynamicException error) {
    store(slot, new Failed(error));
  }

  private void store(int slot, Object value) {
    if (slot >= variables.length) {
      variables = Arrays.copyOf(variables, slot * 2);
    }
    variables[slot] = value;
  }

  @SuppressWarnings("unchecked") // Only bind and bindFailure write to the slots.
  List<Item> variable(int slot) {
    if (variables[slot] instanceof Failed failed) {
      throw failed.error();
    }
    return (List<Item>) variables[slot];
  }

  /** Computes something with an item as the context. */
  <T> T focusedOn(Item item, int itemPosition, int itemCount, Supplier<T> work) {
    Item outerFocus = focus;
    int outerPosition = position;
    int outerLast = last;
    focus = item;
    position = itemPosition;
    last = itemCount;
    spend(1);
    try {
      return work.get();
    } finally {
      focus = outerFocus;
      position = outerPosition;
      last = outerLast;
    }
  }

  /** A result that is computed once for the message, whichever subscription asks first. */
  List<Item> shared(Object key, Supplier<List<Item>> work) {
    List<Item> result = shared.get(key);
    if (result == null) {
      long before = spent();
      result = work.get();
      // Steps bound the memory that a result holds.
      sharedSteps += spent() - before + STEPS_PER_SHARED_RESULT;
      if (sharedSteps < MOST_SHARED_STEPS) {
        shared.put(key, result);
      }
    }
    return result;
  }
}
