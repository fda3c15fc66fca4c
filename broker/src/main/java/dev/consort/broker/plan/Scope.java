package dev.consort.broker.plan;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** What an expression can see: the variables, the context item, and the part it plays. */
record Scope(Map<String, Planned> variables, Shape focus, Role role) {

  Scope with(String name, Planned value) {
    Map<String, Planned> more = new HashMap<>(variables);
    more.put(name, value);
    return new Scope(more, focus, role);
  }

  Planned variable(String name) {
    return Objects.requireNonNull(variables.get(name), name);
  }

  Scope focusedOn(Shape item) {
    return new Scope(variables, item, role);
  }

  /** Conditions and results may have loops of their own, whose paths play the outer part. */
  Scope as(Role part) {
    return role == Role.FOR ? new Scope(variables, focus, part) : this;
  }
}
