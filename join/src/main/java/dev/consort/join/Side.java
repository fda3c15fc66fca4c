package dev.consort.join;

/** One of the two inputs. */
public enum Side {
  LEFT,
  RIGHT;

  public Side other() {
    return this == LEFT ? RIGHT : LEFT;
  }

  /** Of two things, one for each side, this side's. */
  public <T> T choose(T left, T right) {
    return this == LEFT ? left : right;
  }
}
