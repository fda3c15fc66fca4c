package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import dev.consort.algebra.errors.Problem.Category;
import dev.consort.sql.tree.Identifier;
import java.util.ArrayList;
import java.util.List;

/** A column as a query refers to it. */
public record Named(String name, Expr value) {
  static List<Expr> values(List<Named> columns) {
    return columns.stream().map(Named::value).toList();
  }

  /** The columns, with new names for the first of them. */
  static List<Named> renamed(List<Named> columns, List<Identifier> names, Environment environment) {
    if (names.size() > columns.size()) {
      String message = "there are more names than the query has columns";
      throw environment.problem(Category.ARITY, message, names.get(columns.size())).exception();
    }
    List<Named> renamed = new ArrayList<>(columns);
    for (int i = 0; i < names.size(); i++) {
      renamed.set(i, new Named(names.get(i).last(), columns.get(i).value()));
    }
    return renamed;
  }

  /** Names ignore case, quoted or not. */
  boolean isCalled(String other) {
    return name.equalsIgnoreCase(other);
  }
}
