package dev.consort.project.random;

import dev.consort.project.random.Model.Sort;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded choices, and values from a domain so small that rows meet and repeat. */
final class RandomValues {
  private static final List<String> TEXTS = List.of("1", "2", "a", "1|2", "a||0", "", "\"", "B");

  private static final List<Double> FLOATS =
      List.of(0.0, 0.5, Double.NaN, 1.0, -1.5, 0.1, Double.POSITIVE_INFINITY, 2.0);
  static final LocalDate FIRST_DAY = LocalDate.of(2024, 2, 27);

  private final Random random;
  private final int numbers;
  private final int nullPercent;

  /** The sort of most columns, and of some others. Seeds take the sorts in turn. */
  final Sort main;

  final Sort other;

  /** Whether rules are to use `;` and lists. */
  boolean hasAlternatives;

  boolean hasRanges;

  boolean hasAggregates;

  RandomValues(long seed) {
    // Neighbouring seeds begin alike unless they are spread.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    numbers = 3 + random.nextInt(6);
    nullPercent = pick(List.of(0, 3, 12));
    List<Sort> sorts = List.of(Sort.values());
    main = seed % 2 == 0 ? Sort.INT : sorts.get(1 + Math.floorMod(seed / 2, 4));
    other = sorts.get(Math.floorMod(-1 - seed, sorts.size()));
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
    int index = random.nextInt(numbers);
    return switch (sort) {
      case INT -> (Object) (long) index;
      case FLOAT -> FLOATS.get(index);
      case DECIMAL -> BigDecimal.valueOf(25L * index, 2);
      case DATE -> FIRST_DAY.plusDays(index);
      case TIMESTAMP -> LocalDateTime.ofEpochSecond(index, index == 2 ? 1000 : 0, ZoneOffset.UTC);
      case BOOL -> index % 2 == 0;
      case TEXT -> TEXTS.get(index);
    };
  }

  List<Object> row(List<Sort> columns) {
    List<Object> row = new ArrayList<>();
    columns.forEach(sort -> row.add(percent(nullPercent) ? null : value(sort)));
    return row;
  }
}
