package dev.consort.sql;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Relation;
import dev.consort.sql.binding.VisibleRelations;
import dev.consort.sql.syntax.SqlStatement.CommentOn;
import dev.consort.sql.syntax.SqlStatement.Subject;
import dev.consort.sql.tree.Identifier;
import java.util.List;
import java.util.Optional;

/** Checks that what a comment is about exists, so that a renaming cannot leave it behind. */
final class Comments {
  private Comments() {}

  static void check(CommentOn comment, VisibleRelations catalog) {
    Identifier target = comment.target();
    Optional<String> about = comment.relation().map(Identifier::toString);
    if (about.isEmpty()) {
      if (catalog.functions(target.toString()).isEmpty()) {
        throw unknown("function", target, List.of());
      }
      return;
    }
    Relation relation = relation(about.get(), target.place(), catalog);
    List<String> columns = relation.columns().stream().map(Column::name).toList();
    if (comment.subject() == Subject.COLUMN
        && columns.stream().noneMatch(target.last()::equalsIgnoreCase)) {
      throw unknown("column", target, columns);
    }
  }

  /** The relation that a statement is about. */
  static Relation relation(String name, Place place, VisibleRelations catalog) {
    return catalog
        .find(name, place)
        .orElseThrow(
            () ->
                Problem.unknownRelation(name)
                    .at(place)
                    .withHelp(Spelling.didYouMean(name, List.copyOf(catalog.names())))
                    .exception());
  }

  private static ConsortException unknown(String what, Identifier name, List<String> known) {
    return Problem.of(Category.NAME, "unknown " + what + " `" + name + "`")
        .at(name.place())
        .withHelp(Spelling.didYouMean(name.last(), known))
        .exception();
  }
}
