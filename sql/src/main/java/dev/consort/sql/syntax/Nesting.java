package dev.consort.sql.syntax;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Problem.Category;
import java.util.function.Supplier;

/**
 * Brackets and operators have limits of their own, but a long chain of joins or unions is as deep.
 */
public final class Nesting {
  private Nesting() {}

  /** Runs a step that goes down a query by recursion. */
  public static <T> T limited(Place place, Supplier<T> step) {
    try {
      return step.get();
    } catch (StackOverflowError overflow) {
      throw Problem.of(Category.LIMIT, "the query nests too deeply")
          .at(place)
          .withHelp("split it into several views")
          .exception();
    }
  }
}
