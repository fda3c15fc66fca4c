package dev.consort.algebra.program;

import java.util.List;

/**
 * A project's part in an exchange.
 *
 * @param peers those that it reads, directly or through others, in lower case
 * @param shares what it offers, in order of name, and then the equalities that change any of it
 */
public record Network(List<String> peers, List<Share> shares) {
  public static final Network NONE = new Network(List.of(), List.of());

  /** {@code share}, or {@code share rows} if only the present rows leave. */
  public record Share(String relation, boolean asRows) {}
}
