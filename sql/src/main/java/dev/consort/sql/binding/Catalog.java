package dev.consort.sql.binding;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import java.util.Collection;
import java.util.Optional;

/** The sources, relations and views that a query may read. */
public interface Catalog {
  /** The one of this name, which is read at this place. */
  Optional<Relation> find(String name, Place reader);

  Collection<String> names();
}
