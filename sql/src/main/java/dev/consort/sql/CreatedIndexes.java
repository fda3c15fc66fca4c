package dev.consort.sql;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.binding.VisibleRelations;
import dev.consort.sql.syntax.AddedPrimaryKey;
import dev.consort.sql.syntax.IndexDefinition;
import dev.consort.sql.syntax.IndexDefinition.IndexedColumn;
import dev.consort.sql.syntax.SqlStatement;
import dev.consort.sql.tree.Identifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The indexes that {@code CREATE INDEX} declares. They are no part of any relation's definition.
 */
public final class CreatedIndexes {
  private final VisibleRelations catalog;
  private final Map<List<String>, Place> names = new HashMap<>();

  private CreatedIndexes(VisibleRelations catalog) {
    this.catalog = catalog;
  }

  /** Those among some statements. What is wrong with the others joins {@code problems}. */
  static List<DeclaredIndex> in(
      List<SqlStatement> statements, VisibleRelations catalog, List<Problem> problems) {
    var created = new CreatedIndexes(catalog);
    List<DeclaredIndex> indexes = new ArrayList<>();
    for (SqlStatement statement : statements) {
      try {
        if (statement instanceof IndexDefinition index) {
          indexes.add(created.bind(index));
        } else if (statement instanceof AddedPrimaryKey key) {
          indexes.add(created.bind(key.index()));
        }
      } catch (ConsortException failure) {
        problems.addAll(failure.problems());
      }
    }
    return indexes;
  }

  /**
   * Adds them to a program, with a constraint for each that is unique.
   *
   * @param primary the places of those that are primary keys, and so also take no nulls
   */
  public static Compilation addedTo(
      Compilation compilation, List<DeclaredIndex> indexes, Set<Place> primary) {
    Program program = compilation.program();
    List<TableConstraint> constraints = new ArrayList<>();
    for (DeclaredIndex index : indexes) {
      if (index.isUnique()) {
        Relation relation = program.relation(index.node()).orElseThrow();
        constraints.add(new TableConstraint(relation, index.columns(), true, index.place()));
        for (int column : primary.contains(index.place()) ? index.columns() : List.<Integer>of()) {
          constraints.add(new TableConstraint(relation, List.of(column), false, index.place()));
        }
      }
    }
    Program checked = TableConstraint.enforce(constraints, program, Relation::node);
    return new Compilation(
        new Program(
            checked.strata(),
            checked.relations(),
            checked.feeds(),
            checked.assertions(),
            checked.governance(),
            indexes),
        compilation.facts());
  }

  private DeclaredIndex bind(IndexDefinition index) {
    Relation relation =
        Comments.relation(index.target().toString(), index.target().place(), catalog);
    if (relation.columns().isEmpty()) {
      // Its own declaration is wrong, and has been reported.
      throw new ConsortException(List.of());
    }
    index.name().ifPresent(name -> claim(name, relation));
    Map<Integer, SortKey> keys = new LinkedHashMap<>();
    for (IndexedColumn column : index.columns()) {
      int position = position(column.name(), relation);
      keys.putIfAbsent(position, new SortKey(position, column.isDescending(), column.nullsFirst()));
    }
    return new DeclaredIndex(
        relation.node(), List.copyOf(keys.values()), index.isUnique(), index.place());
  }

  private void claim(Identifier name, Relation relation) {
    Place first =
        names.putIfAbsent(List.of(relation.node(), Relation.nodeOf(name.last())), name.place());
    if (first != null) {
      throw Problem.of(Category.NAME, "the index `" + name + "` is defined twice")
          .at(name.place())
          .withNote("it is also defined here", first)
          .exception();
    }
  }

  private static int position(Identifier name, Relation relation) {
    List<String> names =
        relation.columns().stream().map(column -> Relation.nodeOf(column.name())).toList();
    int position = names.indexOf(Relation.nodeOf(name.last()));
    if (position < 0) {
      throw Problem.of(Category.NAME, "`" + relation.name() + "` has no column `" + name + "`")
          .coded(Problem.Code.UNKNOWN_COLUMN)
          .at(name.place())
          .withHelp(Spelling.didYouMean(name.last(), names))
          .exception();
    }
    Column column = relation.columns().get(position);
    if (!column.type().hasEquality()) {
      throw Problem.of(
              Category.TYPE,
              "`%s` cannot be indexed, since %s has no equality".formatted(name, column.typeName()))
          .at(name.place())
          .exception();
    }
    return position;
  }
}
