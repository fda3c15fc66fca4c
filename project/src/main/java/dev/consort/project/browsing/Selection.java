package dev.consort.project.browsing;

/**
 * Which of a relation's rows are wanted, and in what order.
 *
 * @param search words that must each be in some value of the row, in any case
 * @param isCertain whether rows that hold an unknown are left out
 * @param sort a column that comes first in the order, with {@code -} before it if it descends, or
 *     the empty text
 */
public record Selection(String search, boolean isCertain, String sort) {
  public static final Selection ALL = new Selection("", false, "");
}
