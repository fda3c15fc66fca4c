package dev.consort.algebra.evaluation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Consort's own copy of Unicode's classes and cases. Those of Java, of the embedded database and of
 * each PostgreSQL differ, and change with every release.
 */
public final class UnicodeTables {
  /** The pairs of a case mapping, in order of the first. */
  public static final class CaseMap {
    private final int[] from;
    private final int[] to;

    private CaseMap(List<int[]> pairs) {
      from = pairs.stream().mapToInt(pair -> pair[0]).toArray();
      to = pairs.stream().mapToInt(pair -> pair[1]).toArray();
    }

    int apply(int letter) {
      int index = Arrays.binarySearch(from, letter);
      return index < 0 ? letter : to[index];
    }

    /** The letters that it changes. */
    public String from() {
      return new String(from, 0, from.length);
    }

    /** What it changes them to. */
    public String to() {
      return new String(to, 0, to.length);
    }
  }

  private static final Map<String, List<int[]>> PAIRS = read();

  public static final CaseMap TO_LOWER = new CaseMap(pairs("to-lower"));
  public static final CaseMap TO_UPPER = new CaseMap(pairs("to-upper"));

  private static final Map<String, BitSet> CLASSES =
      Map.of(
          "alpha", ranges(pairs("alpha")),
          "alnum",
              ranges(Stream.concat(pairs("alpha").stream(), pairs("number").stream()).toList()),
          "upper", ranges(pairs("upper")),
          "lower", ranges(pairs("lower")),
          "punct", ranges(pairs("punct")),
          "digit", ranges(parse("30-39")),
          "xdigit", ranges(parse("30-39 41-46 61-66")),
          // The spaces that forbid a line break are left out.
          "space",
              ranges(
                  parse("9-D 20-20 1680-1680 2000-2006 2008-200A 2028-2029 205F-205F 3000-3000")));

  private UnicodeTables() {}

  /** The code points of a class such as {@code alpha}, or none if no class has that name. */
  static BitSet members(String name) {
    return (BitSet) CLASSES.getOrDefault(name, new BitSet()).clone();
  }

  static boolean isAlphanumeric(int letter) {
    return Objects.requireNonNull(CLASSES.get("alnum")).get(letter);
  }

  private static List<int[]> pairs(String name) {
    return Objects.requireNonNull(PAIRS.get(name));
  }

  private static BitSet ranges(List<int[]> ranges) {
    var members = new BitSet();
    ranges.forEach(range -> members.set(range[0], range[1] + 1));
    return members;
  }

  private static Map<String, List<int[]>> read() {
    Map<String, List<int[]>> pairs = new HashMap<>();
    try (InputStream in =
        Objects.requireNonNull(UnicodeTables.class.getResourceAsStream("unicode.txt"))) {
      for (String line : new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
        String[] sides = line.split(" ", 2);
        if (!line.startsWith("#")) {
          pairs.computeIfAbsent(sides[0], name -> new ArrayList<>()).addAll(parse(sides[1]));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return pairs;
  }

  private static List<int[]> parse(String written) {
    String[] numbers = written.replace('-', ' ').replace(':', ' ').split(" ", -1);
    List<int[]> pairs = new ArrayList<>();
    for (int at = 0; at < numbers.length; at += 2) {
      pairs.add(
          new int[] {Integer.parseInt(numbers[at], 16), Integer.parseInt(numbers[at + 1], 16)});
    }
    return pairs;
  }
}
