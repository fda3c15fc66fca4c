package dev.consort.sql.rows;

import dev.consort.algebra.Expr.Field;
import dev.consort.algebra.Node;
import dev.consort.algebra.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where rows are being lowered: the view's store, and the rows whose variables they may read.
 * Everything is inlined up to the limits here, and stored beyond them.
 *
 * @param outer innermost first; each may read those after it
 */
public record Context(HiddenNodes store, List<Rows> outer) {
  private static final int MOST_BRANCHES = 16;
  private static final int MOST_ATOMS = 32;
  private static final int LARGEST_EXPRESSION = 2000;

  public Context(HiddenNodes store) {
    this(store, List.of());
  }

  /** The context of what may read these rows too. */
  public Context inside(Rows rows) {
    return new Context(store, Stream.concat(Stream.of(rows), outer.stream()).toList());
  }

  public Field fresh(Type type) {
    return store.variables().fresh(type);
  }

  public Variables variables() {
    return store.variables();
  }

  public DeclaredTypes declared() {
    return variables().declared();
  }

  public Rows product(Rows left, Rows right) {
    return product(List.of(left, right));
  }

  /**
   * The product of factors that may each read the earlier ones. To keep it small only single
   * factors are stored: a part of the product may be a cross join until later conditions apply.
   */
  public Rows product(List<Rows> written) {
    List<Rows> factors = new ArrayList<>(written);
    while (isTooLarge(factors)) {
      int largest =
          IntStream.range(0, factors.size())
              .boxed()
              .max(Comparator.comparing(index -> size(factors.get(index))))
              .orElseThrow();
      if (size(factors.get(largest)) <= 2) {
        break;
      }
      Context context = this;
      for (Rows earlier : factors.subList(0, largest)) {
        context = context.inside(earlier);
      }
      factors.set(largest, context.stored(factors.get(largest)));
    }
    return factors.stream().reduce(Rows.UNIT, Rows::times);
  }

  private static boolean isTooLarge(List<Rows> factors) {
    double branches = 1;
    int atoms = 0;
    for (Rows factor : factors) {
      branches *= factor.branches().size();
      atoms += factor.branches().stream().mapToInt(it -> it.atoms().size()).max().orElse(0);
    }
    long reading = factors.stream().filter(it -> size(it) > 1).count();
    return reading > 1 && (branches > MOST_BRANCHES || atoms > MOST_ATOMS);
  }

  /** 1 for a row of constants, and 2 for a single table: there is no gain in storing those. */
  private static int size(Rows rows) {
    int atoms = rows.branches().stream().mapToInt(branch -> branch.atoms().size()).sum();
    return rows.branches().size() > 1 ? MOST_ATOMS * rows.branches().size() + atoms : 1 + atoms;
  }

  /** A subquery's rows, stored if copying them into each reader would make too much. */
  public Rows inlined(Rows rows) {
    boolean large =
        rows.branches().size() > MOST_BRANCHES
            || rows.expressions().anyMatch(it -> it.parts().count() > LARGEST_EXPRESSION);
    return large ? stored(rows) : rows;
  }

  private Rows stored(Rows rows) {
    Correlation input = Correlation.of(rows, this, true);
    List<Field> columns = input.withKeys(rows.variables());
    String node = store.add("rows", input.rows(), columns, Node.Bag::new);
    Rows stored = input.read(node, columns, rows.variables());
    return rows.isExactlyOne() ? stored.asExactlyOne() : stored;
  }

  /** Each row once. Values that print differently stay apart, unlike in {@link EqualValues}. */
  public Rows distinct(Rows rows) {
    Correlation input = Correlation.of(rows, this, !rows.variables().isEmpty());
    List<Field> columns = input.withKeys(rows.variables());
    String node = store.add("distinct", input.rows(), columns, Node.Distinct::new);
    store.declareKey(node, IntStream.range(0, columns.size()).boxed().toList());
    return input.read(node, columns, rows.variables());
  }

  /** Each combination of values that these outer variables take, once. It reads no others. */
  Rows valuesOf(List<Field> variables) {
    List<Rows> factors = new ArrayList<>();
    List<Field> needed = new ArrayList<>(variables);
    for (Rows level : outer) {
      List<Field> provided = needed.stream().filter(level::defines).distinct().toList();
      if (!provided.isEmpty()) {
        Rows factor = level.select(provided);
        factors.add(0, factor);
        needed.removeAll(provided);
        needed.addAll(factor.outerVariables());
      }
    }
    Context top = new Context(store);
    List<Field> ordered = variables.stream().sorted(Comparator.comparing(Field::column)).toList();
    if (!needed.isEmpty()) {
      throw new IllegalStateException("no enclosing rows define " + needed);
    }
    return top.distinct(top.product(factors).select(ordered));
  }
}
