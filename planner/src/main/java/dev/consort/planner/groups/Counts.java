package dev.consort.planner.groups;

/** Counts in words. */
final class Counts {
  private Counts() {}

  static String of(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
