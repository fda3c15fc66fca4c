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
 * @param primaryKeys by node, the columns of the keys of those tables that have one
 */
public record TypeSettings(
    String zone, Map<String, List<Column>> tables, Map<String, List<String>> primaryKeys) {
  public static final TypeSettings DEFAULT = new TypeSettings(Type.UTC, Map.of(), Map.of());

  public TypeSettings {
    tables = Collections.unmodifiableMap(new TreeMap<>(tables));
    primaryKeys = Collections.unmodifiableMap(new TreeMap<>(primaryKeys));
  }

  /** The zone, and the enums and foreign types of the tables. */
  public TypeNames names() {
    return new TypeNames(zone, Map.of())
        .with(tables.values().stream().flatMap(columns -> Column.types(columns).stream()));
  }
}
