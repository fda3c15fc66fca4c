package dev.consort.algebra.program;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.groups.SortKey;
import java.util.List;

/** {@code CREATE INDEX}: the columns by which readers look up the relation that a node holds. */
public record DeclaredIndex(String node, List<SortKey> keys, boolean isUnique, Place place) {
  public List<Integer> columns() {
    return keys.stream().map(SortKey::column).toList();
  }
}
