package dev.consort.sql.binding;

import dev.consort.algebra.TypeNames;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.syntax.FunctionDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The sources, relations, views and functions that a query may use. */
public interface VisibleRelations {
  /** The one of this name, which is read at this place. */
  Optional<Relation> find(String name, Place reader);

  Collection<String> names();

  /** The names of the columns of a relation's primary key, if it has one. */
  List<String> primaryKey(Relation relation);

  /** The project's own functions of this name, which may have a schema. */
  List<FunctionDefinition> functions(String name);

  TypeNames types();

  /** Is told what a view says that an earlier release typed otherwise. */
  default void noteChange(MeaningChange change, Place place) {}
}
