package dev.consort.algebra.evaluation;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.values.ValueFailure;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A regular expression on RE2/J, whose time is linear in the text, and which never recurses on it.
 */
final class LinearRegex {
  /** As in the embedded database: how often nested counts may repeat one part, all together. */
  private static final int MOST_REPEATS = 1000;

  private static final java.util.regex.Pattern TOKEN =
      java.util.regex.Pattern.compile(
          "(?s)" + PortableRegex.ESCAPE_OR_BRACKETS + "|\\{(?:[0-9]*,)?([0-9]{1,9}),?\\}|.");

  private final Pattern pattern;

  LinearRegex(String written) {
    try {
      requireFewRepeats(written);
      pattern = Pattern.compile(written, Pattern.DOTALL);
    } catch (PatternSyntaxException invalid) {
      throw ValueFailure.INVALID_PATTERN.exception();
    } catch (StackOverflowError tooDeep) {
      throw tooComplex();
    }
  }

  Matcher matcher(String text) {
    return pattern.matcher(text);
  }

  /** Finds the next match. */
  static boolean find(Matcher match) {
    try {
      return match.find();
    } catch (StackOverflowError tooDeep) {
      throw tooComplex();
    }
  }

  /** RE2/J writes each repetition out, so a few nested counts would fill the heap. */
  private static void requireFewRepeats(String written) {
    Deque<Long> outer = new ArrayDeque<>();
    long mostInGroup = 1;
    long ofLastPart = 1;
    for (var token = TOKEN.matcher(written); token.find(); ) {
      if (token.group(1) != null) {
        ofLastPart *= Math.max(1, Long.parseLong(token.group(1)));
        ValueFailure.INVALID_PATTERN.when(ofLastPart > MOST_REPEATS);
      } else if (token.group().equals("(")) {
        outer.push(mostInGroup);
        mostInGroup = 1;
        ofLastPart = 1;
      } else if (token.group().equals(")") && !outer.isEmpty()) {
        ofLastPart = mostInGroup;
        mostInGroup = outer.pop();
      } else {
        ofLastPart = 1;
      }
      mostInGroup = Math.max(mostInGroup, ofLastPart);
    }
  }

  /** It recurses on the pattern. That limit depends on the machine, so no attempt may hide it. */
  private static ConsortException tooComplex() {
    return Problem.of(
            Problem.Category.LIMIT, "a regular expression has too many nested or optional parts")
        .exception();
  }
}
