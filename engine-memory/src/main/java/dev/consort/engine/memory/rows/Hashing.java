package dev.consort.engine.memory.rows;

/** The hash of rows and texts. Saved indexes depend on it. */
public final class Hashing {
  private static final long ODD = 0x9E3779B97F4A7C15L;

  private Hashing() {}

  public static long mix(long hash, long cell) {
    long mixed = (hash ^ cell) * ODD;
    return mixed ^ (mixed >>> 31);
  }

  public static int finish(long hash) {
    return (int) ((hash * ODD) >>> Integer.SIZE);
  }
}
