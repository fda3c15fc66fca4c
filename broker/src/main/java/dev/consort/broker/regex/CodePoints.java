package dev.consort.broker.regex;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sets of characters. RE2/J gets each one written out in ranges, since its own classes, its version
 * of Unicode and its idea of case all differ from XPath's.
 */
public final class CodePoints {
  /** The categories of Unicode, two letters for each value of {@link Character#getType}. */
  private static final String CATEGORIES =
      "CnLuLlLtLmLoMnMeMcNdNlNoZsZlZpCcCf--CoCsPdPsPePcPoSmScSkSoPiPf";

  private static final int[] NAME_START = {
    ':', ':', 'A', 'Z', '_', '_', 'a', 'z', 0xC0, 0xD6, 0xD8, 0xF6, 0xF8, 0x2FF, 0x370, 0x37D,
    0x37F, 0x1FFF, 0x200C, 0x200D, 0x2070, 0x218F, 0x2C00, 0x2FEF, 0x3001, 0xD7FF, 0xF900, 0xFDCF,
    0xFDF0, 0xFFFD, 0x10000, 0xEFFFF
  };
  private static final int[] NAME_REST = {
    '-', '.', '0', '9', 0xB7, 0xB7, 0x300, 0x36F, 0x203F, 0x2040
  };
  private static final Map<String, BitSet> NAMED = new ConcurrentHashMap<>();

  /** For each character that has other cases, all its cases. Made when first needed. */
  private static final class Cases {
    static final NavigableMap<Integer, List<Integer>> OF = new TreeMap<>();

    static {
      for (int code = 0; code <= Character.MAX_CODE_POINT; code++) {
        if (fold(code) != code) {
          List<Integer> all =
              OF.computeIfAbsent(fold(code), first -> new ArrayList<>(List.of(first)));
          all.add(code);
          OF.put(code, all);
        }
      }
    }

    private Cases() {}
  }

  private CodePoints() {}

  /** The same text for all texts that the flag {@code i} takes to be alike. */
  public static String fold(String text) {
    if (isAscii(text)) {
      return text.toLowerCase(Locale.ROOT);
    }
    StringBuilder folded = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int code = text.codePointAt(i);
      folded.appendCodePoint(fold(code));
      i += Character.charCount(code);
    }
    return folded.toString();
  }

  private static boolean isAscii(String text) {
    int bits = 0;
    for (int i = 0; i < text.length(); i++) {
      bits |= text.charAt(i);
    }
    return bits < 0x80;
  }

  private static int fold(int code) {
    return Character.toLowerCase(Character.toUpperCase(code));
  }

  static void addRange(BitSet set, int first, int last, boolean anyCase) {
    set.set(first, last + 1);
    if (anyCase) {
      Cases.OF.subMap(first, true, last, true).values().forEach(cases -> cases.forEach(set::set));
    }
  }

  /** What {@code \d}, {@code \s}, {@code \w}, {@code \i} or {@code \c} stands for. */
  static BitSet escape(int letter) {
    return switch (letter) {
      case 'd' -> named("Nd");
      case 's' -> ranges('\t', '\n', '\r', '\r', ' ', ' ');
      case 'w' -> union(named("L"), named("M"), named("N"), named("S"));
      case 'i' -> ranges(NAME_START);
      default -> union(ranges(NAME_START), ranges(NAME_REST));
    };
  }

  /** A category such as {@code Lu}, or a block such as {@code IsGreek}. Not to be changed. */
  static BitSet named(String name) {
    IntPredicate member;
    String key = name;
    if (name.startsWith("Is")) {
      Character.UnicodeBlock block = block(name.substring(2));
      key = block.toString();
      member = code -> block.equals(Character.UnicodeBlock.of(code));
    } else if (name.matches("[A-Z][a-z]?") && CATEGORIES.contains(name)) {
      member = code -> CATEGORIES.startsWith(name, 2 * Character.getType(code));
    } else {
      throw new RegexException("there is no category of characters \"" + name + "\"", false);
    }
    return NAMED.computeIfAbsent(
        key,
        absent -> {
          BitSet set = new BitSet();
          IntStream.rangeClosed(0, Character.MAX_CODE_POINT).filter(member).forEach(set::set);
          return set;
        });
  }

  static BitSet complement(BitSet set) {
    BitSet others = (BitSet) set.clone();
    others.flip(0, Character.MAX_CODE_POINT + 1);
    return others;
  }

  static void spell(BitSet set, StringBuilder out) {
    out.append(set.isEmpty() ? "[^\\x00-\\x{10ffff}" : "[");
    for (int first = set.nextSetBit(0); first >= 0; ) {
      int end = set.nextClearBit(first);
      out.append("\\x{").append(Integer.toHexString(first));
      out.append("}-\\x{").append(Integer.toHexString(end - 1)).append('}');
      first = set.nextSetBit(end);
    }
    out.append(']');
  }

  private static Character.UnicodeBlock block(String name) {
    try {
      return Character.UnicodeBlock.forName(name);
    } catch (IllegalArgumentException unknown) {
      throw new RegexException("there is no block of characters \"" + name + "\"", false);
    }
  }

  private static BitSet ranges(int... bounds) {
    BitSet set = new BitSet();
    for (int i = 0; i < bounds.length; i += 2) {
      set.set(bounds[i], bounds[i + 1] + 1);
    }
    return set;
  }

  private static BitSet union(BitSet... sets) {
    BitSet all = new BitSet();
    Stream.of(sets).forEach(all::or);
    return all;
  }
}
