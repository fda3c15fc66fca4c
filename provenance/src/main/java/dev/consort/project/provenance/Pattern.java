package dev.consort.project.provenance;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Term;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.Unknown;
import dev.consort.project.sync.Values;
import dev.consort.rules.ParsedRow;
import dev.consort.rules.checking.WrittenCell;
import dev.consort.rules.syntax.Name;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a relation that have certain values.
 *
 * @param values by stored column, hidden ones included
 */
record Pattern(Relation relation, Map<Integer, @Nullable Object> values) {
  static Pattern parse(String text, Program program) {
    var parsed = ParsedRow.pattern(text, program.relations());
    Relation relation = parsed.relation();
    List<Integer> fixed =
        IntStream.range(0, parsed.cells().size())
            .filter(column -> !(parsed.cells().get(column) instanceof WrittenCell.Any))
            .boxed()
            .toList();
    return of(relation, WrittenCell.stored(parsed.cells(), relation))
        .on(relation.withHidden(fixed));
  }

  /** The pattern of one stored row, whose marks it ignores. */
  static Pattern of(Relation relation, List<@Nullable Object> stored) {
    Map<Integer, @Nullable Object> values = new TreeMap<>();
    IntStream.range(0, relation.storedTypes().size())
        .forEach(column -> values.put(column, stored.get(column)));
    return new Pattern(relation, values);
  }

  /** What it says of some columns only. */
  Pattern on(List<Integer> columns) {
    Map<Integer, @Nullable Object> kept = new TreeMap<>(values);
    kept.keySet().retainAll(columns);
    return new Pattern(relation, kept);
  }

  /** The term, where its head matches. */
  Term matching(Term term) {
    return term.where(conditions(term.head()));
  }

  /** The conditions under which a stored row matches. */
  List<Expr> conditions(List<Expr> row) {
    return values.entrySet().stream()
        .map(fixed -> is(row.get(fixed.getKey()), fixed.getValue()))
        .toList();
  }

  /** Whether an expression has a value, null matching null. */
  static Expr is(Expr expression, @Nullable Object value) {
    return value == null
        ? Expr.test(Function.IS_NULL, expression)
        : Expr.test(Function.EQUAL, expression, new Expr.Literal(value, expression.type()));
  }

  List<WrittenCell> cells() {
    return IntStream.range(0, relation.columns().size()).mapToObj(this::cell).toList();
  }

  @Override
  public String toString() {
    return relation.spelt(cells()).stream()
        .map(Pattern::text)
        .collect(Collectors.joining(", ", Name.spelling(relation.name()) + "(", ")"));
  }

  private WrittenCell cell(int column) {
    List<Integer> stored = relation.withHidden(List.of(column));
    if (stored.size() > 1 && values.get(stored.get(1)) instanceof String name) {
      return new WrittenCell.Unknown(name);
    }
    return values.containsKey(column)
        ? new WrittenCell.Value(values.get(column))
        : new WrittenCell.Any();
  }

  private static String text(WrittenCell cell) {
    if (cell instanceof WrittenCell.Unknown unknown) {
      return Values.literal(new Unknown(unknown.name()));
    }
    return cell instanceof WrittenCell.Value value ? Values.literal(value.value()) : "_";
  }
}
