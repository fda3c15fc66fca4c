package dev.consort.algebra.evaluation.groups;

import dev.consort.algebra.Type;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.values.Domain;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Orders rows by sort keys. */
public final class RowOrder implements Comparator<@Nullable Object[]> {
  private final SortKey[] keys;
  private final Domain[] domains;

  /** The order of these keys, for rows of these types. */
  public RowOrder(List<SortKey> keys, List<Type> types) {
    this.keys = keys.toArray(SortKey[]::new);
    this.domains =
        keys.stream().map(key -> Domain.of(types.get(key.column()))).toArray(Domain[]::new);
  }

  /** The same, with ties broken as {@link SortKey#total} says. */
  public static RowOrder total(List<SortKey> keys, List<Type> types) {
    return new RowOrder(SortKey.total(keys, types.size()), types);
  }

  static int compare(SortKey key, Domain domain, @Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      int nullsLast = Boolean.compare(left == null, right == null);
      return key.nullsFirst() ? -nullsLast : nullsLast;
    }
    return key.descending() ? domain.compare(right, left) : domain.compare(left, right);
  }

  @Override
  public int compare(@Nullable Object[] left, @Nullable Object[] right) {
    int sign = 0;
    for (int index = 0; sign == 0 && index < keys.length; index++) {
      int column = keys[index].column();
      sign = compare(keys[index], domains[index], left[column], right[column]);
    }
    return sign;
  }
}
