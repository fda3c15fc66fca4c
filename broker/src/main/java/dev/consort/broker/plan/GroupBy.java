package dev.consort.broker.plan;

import dev.consort.broker.values.Aggregates;
import dev.consort.broker.values.Atomic;
import dev.consort.broker.values.Item;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Runs the clauses before a {@code group by} to their end, and then binds each group in turn, in
 * the order in which they first came.
 */
record GroupBy(List<Loop.Stage> before, List<Carried> keys, List<Carried> others)
    implements Loop.Stage {
  private static final int STEPS_PER_NEW_LIST = 32;

  /** A variable as it is read before the grouping, and its slot afterwards. */
  record Carried(Operator value, int slot) {}

  private record Members(List<List<Item>> keys, List<List<Item>> others) {}

  @Override
  public boolean run(PlanFrame frame, BooleanSupplier rest) {
    Map<String, Members> groups = new LinkedHashMap<>();
    Loop.run(before, 0, frame, () -> collect(frame, groups));
    for (Members group : groups.values()) {
      bind(keys, group.keys(), frame);
      bind(others, group.others(), frame);
      if (!rest.getAsBoolean()) {
        return false;
      }
    }
    return true;
  }

  private boolean collect(PlanFrame frame, Map<String, Members> groups) {
    List<List<Item>> values = new ArrayList<>();
    StringBuilder name = new StringBuilder();
    for (Carried key : keys) {
      Atomic value = frame.optional(key.value().evaluate(frame), "group by");
      values.add(value == null ? List.of() : List.of(value));
      // No XML holds this character.
      name.append(value == null ? "" : Aggregates.groupKey(value)).append('\0');
    }
    frame.spend(name.length());
    Members group = groups.get(name.toString());
    if (group == null) {
      frame.spend(STEPS_PER_NEW_LIST * (1L + keys.size() + others.size()));
      group =
          new Members(
              values, Stream.<List<Item>>generate(ArrayList::new).limit(others.size()).toList());
      groups.put(name.toString(), group);
    }
    for (int i = 0; i < others.size(); i++) {
      frame.keep(others.get(i).value().evaluate(frame), group.others().get(i));
    }
    return true;
  }

  private static void bind(List<Carried> variables, List<List<Item>> values, PlanFrame frame) {
    for (int i = 0; i < variables.size(); i++) {
      frame.bind(variables.get(i).slot(), values.get(i));
    }
  }

  @Override
  public void describe(Outline outline) {
    before.forEach(stage -> stage.describe(outline));
    outline.add("group by", keys.stream().map(Carried::value).toList());
  }
}
