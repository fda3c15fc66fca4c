package dev.consort.sql.binding;

import dev.consort.algebra.Expr;
import java.util.List;

/** A column as a query refers to it. */
public record Named(String name, Expr value) {
  static List<Expr> values(List<Named> columns) {
    return columns.stream().map(Named::value).toList();
  }

  /** Names ignore case, quoted or not. */
  boolean isCalled(String other) {
    return name.equalsIgnoreCase(other);
  }
}
