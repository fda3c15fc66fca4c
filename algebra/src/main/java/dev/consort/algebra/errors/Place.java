package dev.consort.algebra.errors;

import java.util.Comparator;

/**
 * A span within one line of a file. Lines and columns count from 1, and 0 means not known.
 *
 * @param length the code points to underline
 */
public record Place(String file, long line, int column, int length) implements Comparable<Place> {
  public static final Place NOWHERE = new Place("", 0, 0, 0);

  public static Place of(String file) {
    return new Place(file, 0, 0, 0);
  }

  public boolean isKnown() {
    return !file.isEmpty();
  }

  @Override
  public int compareTo(Place other) {
    return Comparator.comparing(Place::file)
        .thenComparingLong(Place::line)
        .thenComparingInt(Place::column)
        .thenComparingInt(Place::length)
        .compare(this, other);
  }

  @Override
  public String toString() {
    return file + (line > 0 ? ":" + line : "") + (line > 0 && column > 0 ? ":" + column : "");
  }
}
