package dev.consort.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Damages good texts, and holds whatever reads them to clean errors. {@code -Dfuzz=N} runs N times
 * as many, and {@code -DfirstSeed} others.
 */
final class Fuzzer {
  private static final Pattern TOKEN =
      Pattern.compile("\\p{L}[\\w.]*\\w|\\d+|:-|::|\\|\\||[<>!]=|\\s+|.");
  private static final Pattern UNCLEAN = Pattern.compile("Exception|\\bjava\\.|org\\.apache");
  private static final List<String> AWKWARD =
      List.of(
          "0",
          "-1",
          "9223372036854775807",
          "-9223372036854775808",
          "9223372036854775808",
          "2147483648",
          "1e308",
          "1e-400",
          "1e9999",
          "0.000000000000000000000000000000000000001",
          "9".repeat(38),
          "null",
          "true",
          "\"\"",
          "''",
          "\"",
          "'",
          "\\",
          "\0",
          "\r",
          "\n",
          "\uFEFF",
          "😀",
          "İ",
          "%",
          "%s",
          "$1",
          "*",
          "()",
          "[]",
          "{}",
          "{",
          "[",
          "x".repeat(1100));

  /** Reads a text, or throws. */
  interface Reader {
    void read(String text) throws Exception;
  }

  private final Random random = new Random(Long.getLong("firstSeed", 0));
  private final List<String> samples;
  private final List<String> tokens;

  /** Damage draws on the samples' own tokens, and on some more words. */
  Fuzzer(List<String> samples, String words) {
    this.samples = samples;
    this.tokens =
        Stream.concat(samples.stream().flatMap(Fuzzer::split), Stream.of(words.split("\\s+", -1)))
            .filter(token -> !token.isBlank())
            .distinct()
            .toList();
  }

  void feed(int rounds, Reader reader) {
    Map<String, String> faults = new TreeMap<>();
    int accepted = 0;
    int all = rounds * Integer.getInteger("fuzz", 1);
    for (int round = 0; round < all; round++) {
      String text = damaged(pick(samples));
      try {
        reader.read(text);
        accepted++;
      } catch (ConsortException refused) {
        if (refused.problems().isEmpty()
            || !refused.problems().stream().allMatch(Fuzzer::isClean)) {
          faults.merge(shortened(refused.getMessage()), text, Fuzzer::shorter);
        }
      } catch (Exception | StackOverflowError | AssertionError crash) {
        faults.merge(
            crash.getClass().getSimpleName() + " at " + origin(crash), text, Fuzzer::shorter);
      }
    }
    assertThat(faults).as("of %d texts, %d were accepted", all, accepted).isEmpty();
    assertThat(accepted).as("texts that were accepted, of %d", all).isBetween(1, all - 1);
  }

  private String damaged(String sample) {
    List<String> parts = new ArrayList<>(split(sample).toList());
    for (int edits = 1 + random.nextInt(5) / 3; edits > 0 && !parts.isEmpty(); edits--) {
      int at = random.nextInt(parts.size());
      int end = Math.min(parts.size(), at + 1 + random.nextInt(8));
      switch (random.nextInt(10)) {
        case 0 -> parts.remove(at);
        case 1 -> parts.subList(at, random.nextBoolean() ? end : parts.size()).clear();
        case 2 -> parts.addAll(at, List.copyOf(parts.subList(at, end)));
        case 3 -> parts.add(at, " " + pick(tokens) + " ");
        case 4 -> parts.set(at, pick(AWKWARD));
        case 5 -> parts.set(at, pick(tokens));
        default -> replaceByItsLike(parts);
      }
    }
    return String.join("", parts);
  }

  /** A word for a word, or a number for a number, often parses, and so reaches the later stages. */
  private void replaceByItsLike(List<String> parts) {
    for (int tries = 0; tries < 100; tries++) {
      int at = random.nextInt(parts.size());
      String other = pick(random.nextInt(4) == 0 ? AWKWARD : tokens);
      if (Character.getType(other.charAt(0)) == Character.getType(parts.get(at).charAt(0))) {
        parts.set(at, other);
        return;
      }
    }
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static boolean isClean(Problem problem) {
    return problem.category() != Problem.Category.DATABASE
        && !problem.message().isBlank()
        && !UNCLEAN.matcher(problem.toString()).find();
  }

  private static Stream<String> split(String text) {
    return TOKEN.matcher(text).results().map(MatchResult::group);
  }

  private static Object origin(Throwable crash) {
    return Stream.of(crash.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("dev.consort"))
        .limit(2)
        .toList();
  }

  private static String shortened(String message) {
    return message.substring(0, Math.min(message.length(), 200));
  }

  private static String shorter(String first, String second) {
    return first.length() <= second.length() ? first : second;
  }
}
