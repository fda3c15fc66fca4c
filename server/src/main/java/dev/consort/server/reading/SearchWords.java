package dev.consort.server.reading;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A search of a list that the server goes through itself. Each word must be there, in any case. */
final class SearchWords {
  private static final Pattern SPACE = Pattern.compile("(?U)\\s+");

  private final List<String> words;

  SearchWords(String search) {
    words =
        SPACE
            .splitAsStream(search.toLowerCase(Locale.ROOT))
            .filter(word -> !word.isEmpty())
            .distinct()
            .toList();
  }

  boolean isEmpty() {
    return words.isEmpty();
  }

  boolean areIn(String text) {
    return words.stream().allMatch(text.toLowerCase(Locale.ROOT)::contains);
  }
}
