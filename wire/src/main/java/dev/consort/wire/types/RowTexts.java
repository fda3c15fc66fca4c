package dev.consort.wire.types;

import dev.consort.algebra.Column;
import dev.consort.algebra.values.Domain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows as PostgreSQL sends them. */
public final class RowTexts {
  private final Domain[] domains;

  public RowTexts(List<Column> columns) {
    domains = columns.stream().map(column -> Domain.of(column.type())).toArray(Domain[]::new);
  }

  /** Values beyond the columns are left out. */
  public @Nullable String[] of(@Nullable Object[] row) {
    @Nullable String[] texts = new String[domains.length];
    for (int column = 0; column < texts.length; column++) {
      Object value = row[column];
      if (value instanceof Boolean truth) {
        texts[column] = truth ? "t" : "f";
      } else if (value != null) {
        texts[column] = domains[column].print(value);
      }
    }
    return texts;
  }
}
