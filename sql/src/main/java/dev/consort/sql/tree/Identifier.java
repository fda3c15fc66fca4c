package dev.consort.sql.tree;

import dev.consort.algebra.errors.Place;
import java.util.List;

/** A name, after any that qualify it. Those that were not quoted are in lower case. */
public record Identifier(List<String> parts, Place place) implements Located {
  public Identifier(String name, Place place) {
    this(List.of(name), place);
  }

  public boolean isSimple() {
    return parts.size() == 1;
  }

  public String last() {
    return parts.get(parts.size() - 1);
  }

  public List<String> qualifiers() {
    return parts.subList(0, parts.size() - 1);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
