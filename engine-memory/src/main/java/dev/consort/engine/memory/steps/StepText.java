package dev.consort.engine.memory.steps;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Term;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import java.util.Locale;
import java.util.stream.Collectors;

/** A step in one line, which is all the language that this engine has. */
final class StepText {
  private StepText() {}

  static String of(Step step) {
    if (step instanceof Step.Compute compute) {
      return "compute " + compute.target() + " as " + of(compute.query());
    } else if (step instanceof Step.Append append) {
      return "append to " + append.target() + " " + of(append.query());
    } else if (step instanceof Step.Remove remove) {
      return "remove from " + remove.target() + " the rows that match " + remove.keys();
    } else if (step instanceof Step.Take take) {
      return "move from %s to %s the rows that match %s"
          .formatted(take.target(), take.taken(), take.keys());
    } else if (step instanceof Step.Apply apply) {
      return "apply " + apply.change() + " to " + apply.bag();
    } else if (step instanceof Step.Recount recount) {
      return "add the counts of %s to %s, giving %s"
          .formatted(of(recount.counts()), recount.set(), recount.change());
    } else if (step instanceof Step.Replace replace) {
      return "replace " + replace.target() + " by " + replace.source();
    }
    return "drop " + ((Step.Drop) step).table();
  }

  private static String of(Query query) {
    if (query instanceof Query.Sum sum) {
      return sum.terms().stream()
          .map(StepText::of)
          .collect(
              Collectors.joining(" + ", sum.form().name().toLowerCase(Locale.ROOT) + "(", ")"));
    } else if (query instanceof Query.With with) {
      return of(with.body()) + " where " + with.name() + " is " + of(with.definition());
    } else if (query instanceof Query.Limited limited) {
      return "at most " + limited.rows() + " of " + of(limited.query());
    } else if (query instanceof Query.Sorted sorted) {
      return "sorted " + of(sorted.query());
    } else if (query instanceof GroupedQuery grouped) {
      return "groups of " + of(grouped.input());
    }
    return "a sample";
  }

  private static String of(Term term) {
    String sign = term.coefficient() == 1 ? "" : term.coefficient() + " * ";
    return term.atoms().isEmpty()
        ? sign + "one row"
        : term.atoms().stream().map(StepText::of).collect(Collectors.joining(" * ", sign, ""));
  }

  private static String of(Atom atom) {
    if (!(atom instanceof Atom.Read read)) {
      return "pieces";
    }
    return (read instanceof Atom.Absent ? "absent " : "")
        + (read.reading() == Atom.Reading.BEFORE ? "old " : "")
        + read.table();
  }
}
