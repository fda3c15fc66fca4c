package dev.consort.engine.postgres;

/**
 * What a change's weights come to.
 *
 * @param heaviest the most copies that it inserts of one row
 */
record WeightSums(long inserted, long deleted, long heaviest) {
  static final String SQL = "sum(w) FILTER (WHERE w > 0), sum(-w) FILTER (WHERE w < 0), max(w)";

  static WeightSums of(long weight) {
    return new WeightSums(Math.max(weight, 0), Math.max(-weight, 0), weight);
  }

  WeightSums plus(WeightSums other) {
    return new WeightSums(
        inserted + other.inserted, deleted + other.deleted, Math.max(heaviest, other.heaviest));
  }
}
