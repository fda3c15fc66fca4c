package dev.consort.planner.groups;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Traits;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.Matching;
import dev.consort.planner.equivalence.Atoms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Reads only the rows of some groups.
 *
 * <pre>
 * before   month, region, amount  from sale, day, store
 * after    month, region, amount  from sale, (day with a month in keys), (store with a region in keys)
 *            with (month, region) in keys
 * </pre>
 *
 * An engine that scans joins the small tables first, once they are narrowed, and skips the parts of
 * a large one that they rule out. An engine with indexes does best to start from the keys, so there
 * they are simply one more table of the join.
 *
 * @param columns the input's columns that the table of keys holds, in order
 * @param matching of those columns
 */
record PushKeysDown(Table keys, List<Integer> columns, Matching matching, Traits traits) {
  /** The rows of a sum of terms whose keys are in the table, which holds each key once. */
  Query into(List<Type> types, List<Term> terms) {
    if (traits.hasIndexes() || columns.isEmpty()) {
      return copies(types, terms.stream().map(this::joinedWithKeys).toList());
    }
    Map<Table, Query> narrowed = new LinkedHashMap<>();
    Query rows = copies(types, terms.stream().map(term -> narrow(term, narrowed)).toList());
    for (Map.Entry<Table, Query> each : narrowed.entrySet()) {
      rows = new Query.With(each.getKey(), each.getValue(), rows);
    }
    boolean exact = terms.stream().allMatch(this::takesKeysFromOneScan);
    return exact
        ? rows
        : new GroupedQuery.Within(rows, keys, matching.between(keysOf(Expr.fields(0, types)), 1));
  }

  static Query copies(List<Type> types, List<Term> terms) {
    return DeferFailures.in(terms, safe -> Query.copies(types, safe));
  }

  /** A key that fails belongs to no stored group, and the input's change has raised the failure. */
  private List<Expr> keysOf(List<Expr> head) {
    return columns.stream().map(column -> head.get(column).attempted()).toList();
  }

  private Term joinedWithKeys(Term term) {
    return term.joining(Atom.scan(keys))
        .where(matching.between(keysOf(term.head()), term.atoms().size()));
  }

  private boolean takesKeysFromOneScan(Term term) {
    return IntStream.range(0, term.atoms().size())
        .anyMatch(atom -> matchOn(term, atom).size() == columns.size());
  }

  private Term narrow(Term term, Map<Table, Query> narrowed) {
    Term result = term;
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      List<Expr> match = matchOn(term, atom);
      if (!match.isEmpty()) {
        Table name = new Table("narrowed", String.valueOf(narrowed.size()));
        narrowed.put(name, new GroupedQuery.Within(columnsRead(term, atom), keys, match));
        result = result.withAtom(atom, Atom.scan(name));
      }
    }
    return result;
  }

  /** Equates the keys that depend on one scan alone, as atom 0, with the table's. */
  private List<Expr> matchOn(Term term, int atom) {
    if (!(term.atoms().get(atom) instanceof Atom.Scan)) {
      return List.of();
    }
    List<Expr> values = keysOf(term.head());
    List<Expr> moved =
        values.stream()
            .map(
                value -> value.substitute(field -> new Expr.Field(0, field.column(), field.type())))
            .toList();
    List<Expr> match = matching.between(moved, 1);
    return IntStream.range(0, values.size())
        .filter(key -> List.of(atom).equals(Atoms.readBy(values.get(key))))
        .mapToObj(match::get)
        .toList();
  }

  /** A scan's rows, with the columns that the term reads in their places. */
  private static Query columnsRead(Term term, int atom) {
    List<Expr> head = new ArrayList<>();
    for (Expr.Field field : term.expressions().flatMap(Expr::fields).toList()) {
      if (field.atom() == atom) {
        while (head.size() <= field.column()) {
          head.add(Expr.of(false));
        }
        head.set(field.column(), new Expr.Field(0, field.column(), field.type()));
      }
    }
    Term scan = Term.of(List.of(term.atoms().get(atom)), List.of(), head);
    return Query.copies(scan.types(), List.of(scan));
  }
}
