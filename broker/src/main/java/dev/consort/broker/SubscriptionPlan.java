package dev.consort.broker;

import java.util.List;

/** How a subscription is answered. */
public sealed interface SubscriptionPlan {

  /** Saxon runs it on every message, because of the construct named. */
  record BySaxon(String construct) implements SubscriptionPlan {}

  /**
   * The shared engine answers it.
   *
   * @param samePlan how many other subscriptions have this plan, with their own constants
   * @param trigger the conditions, any one of which wakes it; empty if {@code everyMessage}
   * @param guards what else a message must meet before the plan runs
   * @param paths its paths in the automaton
   * @param plan its operators, a line each, with inputs indented
   */
  record Shared(
      int samePlan,
      boolean everyMessage,
      List<Part> trigger,
      List<List<Part>> guards,
      List<Part> paths,
      List<String> plan)
      implements SubscriptionPlan {}

  /** A condition or a path, and how many other uses it has among all subscriptions. */
  record Part(String text, int otherUses) {}
}
