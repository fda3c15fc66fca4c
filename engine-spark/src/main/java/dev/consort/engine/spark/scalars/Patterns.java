package dev.consort.engine.spark.scalars;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.consort.algebra.Function;
import dev.consort.algebra.evaluation.Re2;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** {@code LIKE} and regular expressions, on RE2, which the embedded database also runs. */
final class Patterns {
  private static final int MOST_KEPT = 1000;
  private static final Pattern UNPORTABLE = Pattern.compile(Re2.UNPORTABLE, Pattern.DOTALL);

  private record Written(Function function, String pattern) {}

  private static final Map<Written, Pattern> COMPILED = new ConcurrentHashMap<>();

  private Patterns() {}

  static @Nullable Object apply(Operands call) {
    if (COMPILED.size() > MOST_KEPT) {
      COMPILED.clear();
    }
    Matcher matcher =
        COMPILED
            .computeIfAbsent(new Written(call.function(), call.text(1)), Patterns::compile)
            .matcher(call.text(0));
    return switch (call.function()) {
      case LIKE -> matcher.matches();
      case REGEXP_GROUP -> matcher.find() ? matcher.group(call.position(2)) : null;
      case REGEXP_REPLACE ->
          replaced(matcher, call.text(0), call.text(2), call.value(3).equals(true));
      default -> {
        boolean isChecked = call.size() > 2;
        if (!isChecked && UNPORTABLE.matcher(call.text(1)).find()) {
          throw new ValueFailure(
              "the regular expression \""
                  + call.text(1)
                  + "\" is not supported, or must be a constant");
        }
        yield matcher.find();
      }
    };
  }

  private static Pattern compile(Written written) {
    String pattern = written.pattern();
    try {
      return Pattern.compile(
          written.function() == Function.LIKE ? ofLike(pattern) : Re2.pattern(pattern),
          Pattern.DOTALL);
    } catch (PatternSyntaxException invalid) {
      throw new ValueFailure(dev.consort.algebra.values.ValueFailure.INVALID_PATTERN.message());
    }
  }

  private static String ofLike(String pattern) {
    var expression = new StringBuilder();
    boolean escaped = false;
    for (int letter : pattern.codePoints().toArray()) {
      if (escaped || "\\%_".indexOf(letter) < 0) {
        expression.append("\\x{").append(Integer.toHexString(letter)).append('}');
      } else if (letter != '\\') {
        expression.append(letter == '%' ? ".*" : ".");
      }
      escaped = !escaped && letter == '\\';
    }
    ValueFailure.when(escaped, dev.consort.algebra.values.ValueFailure.DANGLING_ESCAPE.message());
    return expression.toString();
  }

  private static String replaced(Matcher matcher, String text, String replacement, boolean all) {
    var result = new StringBuilder();
    int end = 0;
    for (boolean goesOn = true; goesOn && matcher.find(); goesOn = all) {
      result.append(text, end, matcher.start());
      expand(replacement, matcher, result);
      end = matcher.end();
    }
    return result.append(text, end, text.length()).toString();
  }

  private static void expand(String replacement, Matcher matcher, StringBuilder result) {
    for (int at = 0; at < replacement.length(); at++) {
      char letter = replacement.charAt(at);
      char next = at + 1 < replacement.length() ? replacement.charAt(at + 1) : ' ';
      if (letter == '\\' && "&123456789".indexOf(next) >= 0) {
        int group = next == '&' ? 0 : next - '0';
        result.append(
            Objects.toString(group <= matcher.groupCount() ? matcher.group(group) : null, ""));
        at++;
      } else {
        result.append(letter);
        at += letter == '\\' && next == '\\' ? 1 : 0;
      }
    }
  }
}
