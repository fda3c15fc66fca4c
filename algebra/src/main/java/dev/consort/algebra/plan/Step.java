package dev.consort.algebra.plan;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a plan. A scratch table is empty until a step of the same transaction fills it, so an
 * engine can skip the terms that read it.
 */
public sealed interface Step {
  /** Makes a table hold exactly a query's rows. The query may read the table. */
  record Compute(Table target, Query query) implements Step {}

  /** Adds a query's rows to a table. */
  record Append(Table target, Query query) implements Step {}

  /**
   * Removes every row that some row of {@code keys} matches.
   *
   * @param match conditions in which atom 0 is the target and atom 1 the keys
   */
  record Remove(Table target, Table keys, List<Expr> match) implements Step {}

  /**
   * Moves the rows that some row of {@code keys} matches, with their tallies, from {@code target}
   * into the scratch table {@code taken}. No row is matched twice.
   *
   * @param match conditions in which atom 0 is the target and atom 1 the keys, of the same types
   */
  record Take(Table taken, Table target, Table keys, List<Type> types, List<Expr> match)
      implements Step {
    /** The same, for an engine that cannot read rows as it deletes them. */
    public List<Step> apart() {
      Term found =
          Term.copying(Atom.scan(target), types)
              .joining(Atom.scan(keys))
              .where(match)
              .giving(Expr.Field.tally(0));
      return List.of(
          new Compute(taken, Query.tallied(types, List.of(found))),
          new Remove(target, taken, match));
    }
  }

  /**
   * Adds a netted change to a bag: removes and appends as many copies as each weight says. The bag
   * must have those that it loses. Any columns that it has beyond {@code types} are ignored, and
   * null in the rows appended.
   *
   * @param match equates all columns of atom 0, the bag, with those of atom 1, the change
   */
  record Apply(Table bag, Table change, List<Type> types, List<Expr> match) implements Step {}

  /**
   * Adds weighted rows, netted or not, to a set whose tallies are counts, and makes {@code change}
   * hold the rows that thereby come and go. The query may read the set. Only for engines with
   * {@link Traits.Ability#RECOUNTS}.
   */
  record Recount(Table set, Query counts, Table change) implements Step {}

  /** Moves a table's rows into another, in place of those there, whose columns may differ. */
  record Replace(Table target, Table source) implements Step {}

  /** Removes a table, if it is there. */
  record Drop(Table table) implements Step {}

  /** Repeats {@code body} for as long as one of the frontiers has a row. */
  record Loop(List<Table> frontiers, List<Step> body, @Nullable Bound bound) implements Step {}

  /**
   * Once a loop passes so many rounds, or frontier rows in all, {@code instead} runs in place of
   * all that is left of the plan.
   */
  record Bound(long rounds, long rows, List<Step> instead) {}

  /** Runs {@code then} if a computed table has at most so many rows, and else {@code otherwise}. */
  record Choose(Table table, long atMost, List<Step> then, List<Step> otherwise) implements Step {}

  /** Fails with a problem. */
  record Fail(Problem problem) implements Step {}
}
