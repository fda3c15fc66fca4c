package dev.consort.engine.memory.rows;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives one code to values that are equal but not the same, as {@code 1 month} and {@code 30 days}
 * are. The first to come stands for the others.
 */
public final class Representatives {
  private final Coding[] codings;
  private final ValueDictionary dictionary;
  private final Map<Long, Long> byKey = new HashMap<>();

  private Representatives(Coding[] codings, ValueDictionary dictionary) {
    this.codings = codings;
    this.dictionary = dictionary;
  }

  /** Null if no column needs any. */
  public static @Nullable Representatives of(Coding[] codings, ValueDictionary dictionary) {
    for (Coding coding : codings) {
      if (!coding.isOwnKey()) {
        return new Representatives(codings, dictionary);
      }
    }
    return null;
  }

  public long[][] replace(long[][] columns, int count) {
    long[][] replaced = columns.clone();
    for (int column = 0; column < codings.length; column++) {
      if (!codings[column].isOwnKey()) {
        replaced[column] = new long[count];
        for (int at = 0; at < count; at++) {
          long code = columns[column][at];
          replaced[column][at] =
              byKey.computeIfAbsent(codings[column].key(code, dictionary), unused -> code);
        }
      }
    }
    return replaced;
  }
}
