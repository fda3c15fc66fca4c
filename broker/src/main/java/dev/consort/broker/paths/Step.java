package dev.consort.broker.paths;

/** One step down: {@code /test}, or {@code //test} at any depth. */
public record Step(boolean anyDepth, NodeTest test) {
  @Override
  public String toString() {
    return (anyDepth ? "//" : "/") + test;
  }
}
