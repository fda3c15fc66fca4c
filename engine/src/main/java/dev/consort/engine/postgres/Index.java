package dev.consort.engine.postgres;

import java.util.List;
import java.util.stream.Collectors;

/**
 * An index of a table.
 *
 * @param isWide whether it is a radix tree over one text column, whose values a B-tree cannot hold
 */
record Index(long serial, boolean isWide, List<Key> keys) {
  /** A column that a plan finds rows by, and whether a null there finds a null. */
  record Key(int column, boolean matchesNull) {
    @Override
    public String toString() {
      return (matchesNull ? "n" : "c") + column;
    }
  }

  static Index parse(String text) {
    List<String> parts = List.of(text.split(" ", -1));
    return new Index(
        Long.parseLong(parts.get(0)),
        parts.get(1).equals("spgist"),
        parts.stream()
            .skip(2)
            .map(key -> new Key(Integer.parseInt(key.substring(1)), key.startsWith("n")))
            .toList());
  }

  String name() {
    return "#index" + serial;
  }

  String method() {
    return isWide ? "spgist" : "btree";
  }

  @Override
  public String toString() {
    return serial
        + " "
        + method()
        + keys.stream().map(key -> " " + key).collect(Collectors.joining());
  }
}
