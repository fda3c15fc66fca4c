package dev.consort.algebra.program;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.TypeNames;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What decides a program's types besides its text.
 *
 * @param zone the setting {@code time_zone}
 * @param tables by node, the columns of each source that takes them from its table
 */
public record TypeSettings(String zone, Map<String, List<Column>> tables) {
  public static final TypeSettings DEFAULT = new TypeSettings(Type.UTC, Map.of());

  public TypeSettings {
    tables = Collections.unmodifiableMap(new TreeMap<>(tables));
  }

  /** The zone, and the enums and foreign types of the tables. */
  public TypeNames names() {
    return new TypeNames(zone, Map.of())
        .with(tables.values().stream().flatMap(columns -> Column.types(columns).stream()));
  }
}
