package dev.consort.broker;

import java.util.List;

/** One subscription's result for one message. */
public final class Delivery {
  private final String subscription;
  private final List<String> pieces;

  Delivery(String subscription, List<String> pieces) {
    this.subscription = subscription;
    this.pieces = pieces;
  }

  public String subscription() {
    return subscription;
  }

  /** The result as XML, joined anew on each call; empty if the broker leaves results out. */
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
