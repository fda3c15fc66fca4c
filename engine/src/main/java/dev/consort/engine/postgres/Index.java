package dev.consort.engine.postgres;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/**
 * An index of a table.
 *
 * @param isWide whether it is over one text column, whose values a B-tree cannot hold
 * @param declaration one word for the {@code CREATE INDEX} that it stands for, or the empty text if
 *     a plan asked for it
 */
record Index(long serial, boolean isWide, List<Key> keys, String declaration) {
  /**
   * A column that rows are found by, and whether a null there finds a null.
   *
   * @param spelling its SQL where readers see it cast or want it in another order, or the empty
   *     text. No plan asks for such a key
   */
  record Key(int column, boolean matchesNull, String spelling) {
    Key(int column, boolean matchesNull) {
      this(column, matchesNull, "");
    }

    static Key parse(String text) {
      String[] parts = text.split(":", 2);
      return new Key(
          Integer.parseInt(parts[0].substring(1)),
          text.startsWith("n"),
          parts.length == 1
              ? ""
              : URLDecoder.decode(parts[1].replace('_', ' '), StandardCharsets.UTF_8));
    }

    @Override
    public String toString() {
      return (matchesNull ? "n" : "c")
          + column
          + (spelling.isEmpty()
              ? ""
              : ":" + URLEncoder.encode(spelling, StandardCharsets.UTF_8).replace("_", "%5F"));
    }
  }

  static Index parse(String text) {
    List<String> parts = List.of(text.split(" ", -1));
    String[] kind = parts.get(1).split(":", 2);
    return new Index(
        Long.parseLong(parts.get(0)),
        !kind[0].equals("btree"),
        parts.stream().skip(2).map(Key::parse).toList(),
        kind.length == 1 ? "" : kind[1]);
  }

  /** Its first keys, as far as they are among these. */
  List<Key> usable(List<Key> known) {
    return keys.stream().takeWhile(known::contains).toList();
  }

  boolean isDeclared() {
    return !declaration.isEmpty();
  }

  String name() {
    return "#index" + serial;
  }

  /** A radix tree takes only {@code text}, and readers may see the column as another type. */
  String method() {
    return !isWide ? "btree" : isDeclared() ? "hash" : "spgist";
  }

  @Override
  public String toString() {
    return serial
        + " "
        + method()
        + (isDeclared() ? ":" + declaration : "")
        + keys.stream().map(key -> " " + key).collect(Collectors.joining());
  }
}
