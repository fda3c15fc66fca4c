package dev.consort.broker;

import dev.consort.broker.values.OutputMethod;
import java.util.List;

/** One subscription's result for one message. */
public final class Delivery {
  private final String subscription;
  private final OutputMethod method;
  private final List<String> pieces;

  Delivery(String subscription, OutputMethod method, List<String> pieces) {
    this.method = method;
    this.subscription = subscription;
    this.pieces = pieces;
  }

  public String subscription() {
    return subscription;
  }

  /** The form of the result. */
  public OutputMethod method() {
    return method;
  }

  /** The result, joined anew on each call; empty if the broker leaves results out. */
  public String result() {
    return pieces.size() == 1 ? pieces.get(0) : String.join("", pieces);
  }

  /** The length of the result, without joining it. */
  public long length() {
    return pieces.stream().mapToLong(String::length).sum();
  }

  @Override
  public String toString() {
    return subscription + ": " + result();
  }
}
