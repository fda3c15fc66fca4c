package dev.consort.broker.plan;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** What an expression can see: the variables, the context item, and the part it plays. */
record PlanScope(Map<String, Planned> variables, ItemShape focus, Role role) {

  PlanScope with(String name, Planned value) {
    Map<String, Planned> more = new HashMap<>(variables);
    more.put(name, value);
    return new PlanScope(more, focus, role);
  }

  Planned variable(String name) {
    return Objects.requireNonNull(variables.get(name), name);
  }

  PlanScope focusedOn(ItemShape item) {
    return new PlanScope(variables, item, role);
  }

  /** Conditions and results may have loops of their own, whose paths play the outer part. */
  PlanScope as(Role part) {
    return role == Role.FOR ? new PlanScope(variables, focus, part) : this;
  }
}
