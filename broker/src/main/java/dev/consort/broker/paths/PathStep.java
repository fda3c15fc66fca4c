package dev.consort.broker.paths;

/** One step down: {@code /test}, or {@code //test} at any depth. */
public record PathStep(boolean anyDepth, NodeTest test) {
  @Override
  public String toString() {
    return (anyDepth ? "//" : "/") + test;
  }
}
