package dev.consort.engine.sql;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One term as one {@code SELECT}, in which atom <i>n</i> is {@code a}<i>n</i>. */
final class TermSql {
  private final Dialect dialect;
  private final Scope scope;
  private final Term term;

  TermSql(Dialect dialect, Scope scope, Term term) {
    this.dialect = dialect;
    this.scope = scope;
    this.term = term;
  }

  boolean isEmpty() {
    return term.reads().anyMatch(read -> read instanceof Atom.Scan && relation(read, 0).isEmpty());
  }

  boolean hasUnitWeight() {
    return term.coefficient() == 1 && term.isPositive();
  }

  /** The head as columns, with nothing else. */
  String plain() {
    return select(term.head(), "");
  }

  /** The head as columns, then the weight. */
  String weighted() {
    List<String> factors = new ArrayList<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Scan scan && scan.reading() != Atom.Reading.ONCE) {
        factors.add(render(Expr.Field.tally(atom)));
      }
    }
    if (term.coefficient() != 1 || factors.isEmpty()) {
      factors.add(render(Expr.of(term.coefficient())));
    }
    return select(term.head(), String.join(" * ", factors));
  }

  /** The head as columns, the last being the tally. */
  String tallied() {
    int last = term.head().size() - 1;
    return select(term.head().subList(0, last), render(term.head().get(last)));
  }

  private String select(List<Expr> columns, String tally) {
    StringJoiner list = new StringJoiner(", ", "SELECT ", "");
    for (int column = 0; column < columns.size(); column++) {
      list.add(render(columns.get(column)) + " AS " + Select.column(column));
    }
    if (!tally.isEmpty()) {
      list.add(tally + " AS " + Select.TALLY);
    }

    StringBuilder from = new StringBuilder(joined());
    List<String> conditions =
        new ArrayList<>(term.conditions().stream().map(dialect.scalars()::condition).toList());
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (term.atoms().get(atom) instanceof Atom.Absent absent) {
        exclude(absent, atom, from, conditions);
      }
    }
    return list
        + " FROM "
        + from
        + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
  }

  private void exclude(Atom.Absent absent, int atom, StringBuilder from, List<String> conditions) {
    Optional<String> relation = relation(absent, atom);
    if (relation.isEmpty()) {
      return;
    }
    String item = relation.get() + " a" + atom;
    String match = dialect.scalars().all(absent.match());
    if (dialect.hasAntiJoin()) {
      from.append(" ANTI JOIN ").append(item).append(" ON ").append(match);
    } else {
      conditions.add("NOT EXISTS (SELECT 1 FROM " + item + " WHERE " + match + ")");
    }
  }

  /**
   * The scans and generators. A generator is joined to just the atoms that it reads, as a database
   * would otherwise run it once per row of their product with everything else.
   */
  private String joined() {
    List<Set<Integer>> groups = new ArrayList<>();
    for (int atom = 0; atom < term.atoms().size(); atom++) {
      if (!(term.atoms().get(atom) instanceof Atom.Absent)) {
        Set<Integer> group = new TreeSet<>(Set.of(atom));
        term.atoms().get(atom).expressions().stream()
            .flatMap(Expr::fields)
            .forEach(field -> group.add(field.atom()));
        List<Set<Integer>> read =
            groups.stream().filter(other -> !Collections.disjoint(other, group)).toList();
        read.forEach(group::addAll);
        groups.removeAll(read);
        groups.add(group);
      }
    }
    groups.sort(Comparator.comparingLong(this::rank));
    return groups.isEmpty()
        ? "(SELECT 1 AS one) one"
        : groups.stream().map(this::joined).collect(Collectors.joining(" CROSS JOIN "));
  }

  private long rank(Set<Integer> group) {
    return term.atoms().get(group.iterator().next()) instanceof Atom.Read read
        ? scope.rank(read.table())
        : 0;
  }

  private String joined(Set<Integer> group) {
    String items = group.stream().map(this::item).collect(Collectors.joining(" CROSS JOIN "));
    return group.size() == 1 ? items : "(" + items + ")";
  }

  private String item(int atom) {
    if (term.atoms().get(atom) instanceof Atom.Split split) {
      return dialect.pieces(render(split.text()), render(split.separator())) + " a" + atom + "(c0)";
    }
    if (term.atoms().get(atom) instanceof Atom.Range range) {
      return dialect.integers(render(range.start()), render(range.end())) + " a" + atom + "(c0)";
    }
    return relation((Atom.Read) term.atoms().get(atom), atom).orElseThrow() + " a" + atom;
  }

  private Optional<String> relation(Atom.Read read, int atom) {
    Optional<String> now = scope.find(read.table());
    return read.reading() == Atom.Reading.BEFORE
        ? now.map(rows -> before(read, atom, rows))
        : now.filter(rows -> !scope.isEmpty(read.table()));
  }

  private String before(Atom.Read read, int atom, String rows) {
    List<String> used =
        term.expressions()
            .flatMap(Expr::fields)
            .filter(field -> field.atom() == atom)
            .map(field -> Select.column(field.column()))
            .distinct()
            .sorted()
            .toList();
    String columns = used.stream().map(column -> column + ", ").collect(Collectors.joining());
    String undone =
        scope
            .find(Table.change(read.table().node()))
            .map(change -> " UNION ALL SELECT " + columns + "-w FROM " + change + " changed")
            .orElse("");
    String sum =
        "(SELECT "
            + columns
            + render(Expr.of(1))
            + " AS w FROM "
            + rows
            + " present"
            + undone
            + ")";
    if (read instanceof Atom.Scan) {
      return sum;
    }
    String grouped = used.isEmpty() ? "" : " GROUP BY " + String.join(", ", used);
    return "(SELECT "
        + columns
        + "sum(w) AS w FROM "
        + sum
        + " s"
        + grouped
        + " HAVING sum(w) > 0)";
  }

  private String render(Expr expr) {
    return dialect.scalars().render(expr);
  }
}
