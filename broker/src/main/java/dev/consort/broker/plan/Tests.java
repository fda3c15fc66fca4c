package dev.consort.broker.plan;

import dev.consort.broker.message.Message;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.Comparison;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.NodeSlice;
import java.util.List;

/** The operators that answer true or false. */
final class Tests {
  private Tests() {}

  /**
   * {@code and} or {@code or}. An operand that settles the answer wins over one that fails, so the
   * outcome does not depend on which the index happened to check first.
   */
  record Logic(boolean and, List<Operator> operands) implements Operator.Test {
    @Override
    public boolean test(PlanFrame frame) {
      DynamicException failure = null;
      for (int i = 0; i < operands.size(); i++) {
        try {
          if (operands.get(i).test(frame) != and) {
            return !and;
          }
        } catch (DynamicException error) {
          failure = failure == null ? error : failure;
        }
      }
      if (failure != null) {
        throw failure;
      }
      return and;
    }

    @Override
    public void describe(Outline outline) {
      outline.add(and ? "and" : "or", operands);
    }
  }

  /** {@code not}, {@code boolean}, {@code exists} or {@code empty}. */
  record Truth(Builtin function, Operator input) implements Operator.Test {
    @Override
    public boolean test(PlanFrame frame) {
      return switch (function) {
        case NOT -> !input.test(frame);
        case EXISTS -> input.any(frame);
        case EMPTY -> !input.any(frame);
        default -> input.test(frame);
      };
    }

    @Override
    public void describe(Outline outline) {
      outline.add(function.toString(), input);
    }
  }

  record GeneralComparison(Comparison comparison, Operator left, Operator right)
      implements Operator.Test {
    @Override
    public boolean test(PlanFrame frame) {
      List<Item> lefts = left.evaluate(frame);
      List<Item> rights = lefts.isEmpty() ? lefts : right.evaluate(frame);
      if (comparison == Comparison.EQUAL
          && lefts instanceof NodeSlice nodes
          && rights.size() == 1
          && rights.get(0) instanceof Atomic.Text text) {
        return anyEquals(nodes, text.text(), frame);
      }
      for (int i = 0; i < lefts.size() && !rights.isEmpty(); i++) {
        Atomic value = frame.atomize(lefts.get(i));
        for (int j = 0; j < rights.size(); j++) {
          frame.spend(1);
          if (comparison.holdsLoosely(value, frame.atomize(rights.get(j)))) {
            return true;
          }
        }
      }
      return false;
    }

    /** The commonest test of all, in which most nodes are told apart by length alone. */
    private static boolean anyEquals(NodeSlice nodes, String text, PlanFrame frame) {
      Message message = frame.message();
      for (int i = 0; i < nodes.size(); i++) {
        frame.spend(1);
        if (message.valueLength(nodes.id(i)) == text.length()
            && frame.text(nodes.get(i)).equals(text)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public void describe(Outline outline) {
      outline.add(comparison.spelling(true), left, right);
    }
  }
}
