package dev.consort.algebra.evaluation;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.consort.algebra.values.ArrayValue;
import dev.consort.algebra.values.ValueFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** {@code LIKE} and regular expressions. */
final class PatternOperations {
  /** How many of the patterns that a column gives are kept compiled, for each call. */
  private static final int MOST_KEPT = 1000;

  private PatternOperations() {}

  static <R> Scalar<R> like(CompiledCall<R> call) {
    return testing(call, LikePattern::new);
  }

  static <R> Scalar<R> matches(CompiledCall<R> call) {
    if (call.literal(1) != null) {
      return testing(call, pattern -> finder(PortableRegex.of(pattern)));
    }
    Pattern unportable = Pattern.compile(PortableRegex.UNPORTABLE, Pattern.DOTALL);
    return testing(
        call,
        pattern -> {
          if (unportable.matcher(pattern).find()) {
            throw ValueFailure.saying(
                "the regular expression \""
                    + pattern
                    + "\" is not supported, or must be a constant");
          }
          return finder(pattern);
        });
  }

  private static Predicate<String> finder(String pattern) {
    var compiled = new LinearRegex(pattern);
    return text -> LinearRegex.find(compiled.matcher(text));
  }

  /** A pattern is compiled when a row first brings it, so a bad one fails only if a row does. */
  private static <R> Scalar<R> testing(
      CompiledCall<R> call, java.util.function.Function<String, Predicate<String>> compile) {
    Map<String, Predicate<String>> kept = new ConcurrentHashMap<>();
    return call.binary(
        (String text, String pattern) -> {
          Predicate<String> test = kept.get(pattern);
          if (test == null) {
            if (kept.size() >= MOST_KEPT) {
              kept.clear();
            }
            test = compile.apply(pattern);
            kept.put(pattern, test);
          }
          return test.test(text);
        });
  }

  static <R> Scalar<R> group(CompiledCall<R> call) {
    var pattern = new LinearRegex(PortableRegex.of(call.constant(1, String.class)));
    int group = call.constant(2, Long.class).intValue();
    return call.unary(
        (String text) -> {
          Matcher match = pattern.matcher(text);
          return LinearRegex.find(match) ? match.group(group) : null;
        });
  }

  static <R> Scalar<R> all(CompiledCall<R> call) {
    var pattern = new LinearRegex(PortableRegex.of(call.constant(1, String.class)));
    int group = call.constant(2, Long.class).intValue();
    return call.unary(
        (String text) -> {
          List<@Nullable String> found = new ArrayList<>();
          for (Matcher match = pattern.matcher(text); LinearRegex.find(match); ) {
            found.add(match.group(group));
          }
          return new ArrayValue(call.type(), found);
        });
  }

  static <R> Scalar<R> split(CompiledCall<R> call) {
    var pattern = new LinearRegex(PortableRegex.of(call.constant(1, String.class)));
    return call.unary(
        (String text) -> {
          List<String> pieces = new ArrayList<>();
          int end = 0;
          for (Matcher match = pattern.matcher(text); LinearRegex.find(match); end = match.end()) {
            pieces.add(text.substring(end, match.start()));
          }
          pieces.add(text.substring(end));
          return new ArrayValue(call.type(), pieces);
        });
  }

  static <R> Scalar<R> replace(CompiledCall<R> call) {
    var pattern = new LinearRegex(PortableRegex.of(call.constant(1, String.class)));
    String replacement = call.constant(2, String.class);
    boolean all = call.constant(3, Boolean.class);
    return call.unary(
        (String text) -> {
          var result = new StringBuilder();
          Matcher match = pattern.matcher(text);
          int end = 0;
          for (boolean goesOn = true; goesOn && LinearRegex.find(match); goesOn = all) {
            result.append(text, end, match.start());
            expand(replacement, match, result);
            end = match.end();
          }
          return result.append(text, end, text.length()).toString();
        });
  }

  /** A backslash comes before {@code &}, a backslash or a group's number, and nothing else. */
  private static void expand(String replacement, Matcher match, StringBuilder result) {
    for (int at = 0; at < replacement.length(); at++) {
      char letter = replacement.charAt(at);
      char escaped = letter == '\\' ? replacement.charAt(++at) : '\\';
      if (escaped == '\\') {
        result.append(letter);
      } else {
        result.append(Objects.toString(match.group(escaped == '&' ? 0 : escaped - '0'), ""));
      }
    }
  }
}
