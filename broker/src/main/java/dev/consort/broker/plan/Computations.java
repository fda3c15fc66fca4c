package dev.consort.broker.plan;

import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Builtin;
import dev.consort.broker.values.DynamicException;
import dev.consort.broker.values.FunctionCall;
import dev.consort.broker.values.Item;
import dev.consort.broker.values.QueryRun;
import dev.consort.broker.values.SchemaCasts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** The operators that compute a sequence from the values of their inputs. */
final class Computations {
  private Computations() {}

  record Sequence(List<Operator> members) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      List<Item> items = new ArrayList<>();
      for (Operator member : members) {
        frame.keep(member.evaluate(frame), items);
      }
      return items;
    }

    @Override
    public void describe(Outline outline) {
      outline.add(members.isEmpty() ? "()" : "sequence", members);
    }
  }

  record Call(Builtin function, List<Operator> arguments) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      List<List<Item>> values = new ArrayList<>(arguments.size());
      for (Operator argument : arguments) {
        values.add(argument.evaluate(frame));
      }
      frame.spend(1);
      List<Item> result = new FunctionCall(function, values, frame).result();
      frame.spend((long) QueryRun.STEPS_PER_ITEM * result.size());
      return result;
    }

    @Override
    public void describe(Outline outline) {
      outline.add(function.toString(), arguments);
    }
  }

  /** Arithmetic or a value comparison: one value on each side, or no result. */
  record Binary(String symbol, BinaryOperator<Atomic> operation, Operator left, Operator right)
      implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      Atomic first = frame.optional(left.evaluate(frame), symbol);
      Atomic second = first == null ? null : frame.optional(right.evaluate(frame), symbol);
      frame.spend(1);
      return first == null || second == null ? List.of() : List.of(operation.apply(first, second));
    }

    @Override
    public void describe(Outline outline) {
      outline.add(symbol, left, right);
    }
  }

  /** {@code cast as}, or {@code castable as} if it is a test. */
  record Cast(Operator input, Builtin type, boolean allowsEmpty, boolean isTest)
      implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      List<Item> items = input.evaluate(frame);
      Atomic value = items.size() == 1 ? frame.atomize(items.get(0)) : null;
      frame.spend(QueryRun.STEPS_PER_ITEM);
      try {
        if (value == null && !(items.isEmpty() && allowsEmpty)) {
          throw DynamicException.wrongType("a cast takes one value, and was given " + items.size());
        }
        List<Item> cast = value == null ? items : List.of(SchemaCasts.apply(type, value));
        return isTest ? Atomic.Bool.sequence(true) : cast;
      } catch (DynamicException impossible) {
        if (isTest) {
          return Atomic.Bool.sequence(false);
        }
        throw impossible;
      }
    }

    @Override
    public void describe(Outline outline) {
      outline.add((isTest ? "castable as " : "cast as ") + type.spelling(), input);
    }
  }

  record If(Operator condition, Operator whenTrue, Operator whenFalse) implements Operator {
    @Override
    public List<Item> evaluate(PlanFrame frame) {
      return (condition.test(frame) ? whenTrue : whenFalse).evaluate(frame);
    }

    @Override
    public void describe(Outline outline) {
      outline.add("if, then, else", condition, whenTrue, whenFalse);
    }
  }
}
