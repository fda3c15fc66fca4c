package dev.consort.planner.groups;

/** Counts in words. */
public final class Counts {
  private Counts() {}

  public static String of(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
