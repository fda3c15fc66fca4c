package dev.consort.project.random;

import dev.consort.project.random.Model.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded choices, and values from a domain so small that rows meet and repeat. */
final class RandomValues {
  private static final List<String> TEXTS = List.of("1", "2", "a", "1|2", "a||0", "", "\"", "B");

  private final Random random;
  private final int numbers;
  private final int nullPercent;

  RandomValues(long seed) {
    // Neighbouring seeds begin alike unless they are spread.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    numbers = 3 + random.nextInt(6);
    nullPercent = pick(List.of(0, 3, 12));
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Object value(Sort sort) {
    return sort == Sort.INT
        ? (Object) (long) random.nextInt(numbers)
        : pick(TEXTS.subList(0, numbers));
  }

  List<Object> row(List<Sort> columns) {
    List<Object> row = new ArrayList<>();
    columns.forEach(sort -> row.add(percent(nullPercent) ? null : value(sort)));
    return row;
  }
}
