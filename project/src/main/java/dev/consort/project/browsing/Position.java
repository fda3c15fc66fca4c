package dev.consort.project.browsing;

/**
 * Where a page ended. It is a row and not a count of rows, so changes before it shift nothing, and
 * the row itself may have gone.
 *
 * @param row as a rule would write it, but without the relation's name: {@code (7, "x")}
 * @param copies how many copies of that row have been given
 */
public record Position(String row, long copies) {}
