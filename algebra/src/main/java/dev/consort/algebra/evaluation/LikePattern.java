package dev.consort.algebra.evaluation;

import dev.consort.algebra.values.ValueFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A pattern of {@code LIKE}, cut at each {@code %} into stretches of a fixed length. The first must
 * begin the text and the last must end it. Each one between is taken where it first fits, so
 * nothing is ever tried again.
 */
final class LikePattern implements Predicate<String> {
  private static final int ANY = -1;
  private static final int NO_MATCH = -1;

  /** Code points, or {@link #ANY}. Its {@code prefix} is the text before the first of those. */
  private static final class Stretch {
    private final int[] letters;
    private final String prefix;

    Stretch(int[] letters) {
      this.letters = letters;
      this.prefix =
          new String(letters, 0, (int) IntStream.of(letters).takeWhile(it -> it != ANY).count());
    }

    /** Where it ends, if it stands at this index. */
    int endFrom(String text, int start) {
      int at = start;
      for (int wanted : letters) {
        if (at == text.length()) {
          return NO_MATCH;
        }
        int found = text.codePointAt(at);
        if (wanted != ANY && wanted != found) {
          return NO_MATCH;
        }
        at += Character.charCount(found);
      }
      return at;
    }

    /** Where it ends, at the first place from this index on where it stands. */
    int firstEnd(String text, int from) {
      for (int at = text.indexOf(prefix, from); at >= 0; at = text.indexOf(prefix, at)) {
        int end = endFrom(text, at);
        if (end != NO_MATCH || at == text.length()) {
          return end;
        }
        at += Character.charCount(text.codePointAt(at));
      }
      return NO_MATCH;
    }

    /** Whether it ends the text, without reaching back before this index. */
    boolean ends(String text, int from) {
      int start = text.length();
      for (int count = 0; count < letters.length && start > from; count++) {
        start -= Character.charCount(text.codePointBefore(start));
      }
      return endFrom(text, start) != NO_MATCH;
    }
  }

  private final Stretch[] stretches;

  LikePattern(String pattern) {
    List<Stretch> found = new ArrayList<>();
    IntStream.Builder run = IntStream.builder();
    boolean escaped = false;
    for (int letter : pattern.codePoints().toArray()) {
      if (escaped || "\\%_".indexOf(letter) < 0) {
        run.add(letter);
      } else if (letter == '_') {
        run.add(ANY);
      } else if (letter == '%') {
        found.add(new Stretch(run.build().toArray()));
        run = IntStream.builder();
      }
      escaped = !escaped && letter == '\\';
    }
    ValueFailure.DANGLING_ESCAPE.when(escaped);
    found.add(new Stretch(run.build().toArray()));
    stretches = found.toArray(Stretch[]::new);
  }

  @Override
  public boolean test(String text) {
    int last = stretches.length - 1;
    int at = stretches[0].endFrom(text, 0);
    for (int run = 1; run < last && at != NO_MATCH; run++) {
      at = stretches[run].firstEnd(text, at);
    }
    return last == 0 ? at == text.length() : at != NO_MATCH && stretches[last].ends(text, at);
  }
}
