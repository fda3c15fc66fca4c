package dev.consort.broker;

import java.util.List;

/** What one message gave rise to. Both lists are in the order of subscription. */
public record Outcome(List<Delivery> deliveries, List<Failure> failures) {

  /** A subscription that failed on the message, with the error's code in the XQuery standard. */
  public record Failure(String subscription, String code, String reason) {}
}
