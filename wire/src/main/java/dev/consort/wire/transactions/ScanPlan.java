package dev.consort.wire.transactions;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Node;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.evaluation.Evaluator;
import dev.consort.algebra.evaluation.Scalar;
import dev.consort.algebra.evaluation.groups.RowOrder;
import dev.consort.algebra.functions.Functions;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.program.Program;
import dev.consort.engine.Transaction;
import dev.consort.sql.Question;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query that only filters, projects and cuts one table, or none. It needs no planner: it finds
 * the rows by the columns that it fixes, and evaluates the rest in Java. So it can be kept with its
 * parameters left open, and a transaction's own changes cost it no copy of the table.
 */
public final class ScanPlan {
  /** The atom whose columns are the parameters, as texts. */
  public static final int PARAMETERS = 1;

  /** The engine holds and sorts a larger result better. */
  private static final int MOST_HELD = 100_000;

  private final @Nullable StoredTable table;
  private final List<Expr> conditions;
  private final @Nullable MatchKey keyColumns;
  private final List<Scalar<Binding>> key = new ArrayList<>();
  private final List<Scalar<Binding>> tests = new ArrayList<>();

  /** Those that hold of any row that was found by the key. */
  private final List<Scalar<Binding>> keyTests = new ArrayList<>();

  private final List<Scalar<Binding>> head;
  private final @Nullable Cut cut;
  private final RowOrder cutOrder;
  private final RowOrder order;
  private final boolean isOrdered;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Binding(@Nullable Object[] row, @Nullable String[] parameters) {}

  private ScanPlan(Term term, @Nullable StoredTable table, List<SortKey> order, @Nullable Cut cut) {
    this.cut = cut;
    this.cutOrder = RowOrder.total(cut == null ? order : cut.order(), term.types());
    this.table = table;
    this.conditions = term.conditions().stream().flatMap(ScanPlan::conjuncts).toList();

    this.head = term.head().stream().map(ScanPlan::compile).toList();
    this.order = RowOrder.total(order, term.types());
    this.isOrdered = !order.isEmpty();
    Map<Integer, Expr> fixed = new TreeMap<>();
    for (Expr condition : conditions) {
      boolean isEnsured =
          condition instanceof Expr.Call call
              && call.function() == Function.EQUAL
              && (addKey(call.arguments().get(0), call.arguments().get(1), fixed)
                  || addKey(call.arguments().get(1), call.arguments().get(0), fixed));
      (isEnsured ? keyTests : tests).add(compile(condition));
    }
    keyColumns =
        table == null || fixed.isEmpty() ? null : table.exactKey(List.copyOf(fixed.keySet()));
    fixed.values().forEach(value -> key.add(compile(value)));
  }

  /**
   * The plan of a query, if it is of this kind.
   *
   * @param parameters turns what stands for a parameter into a field of {@link #PARAMETERS}
   */
  public static Optional<ScanPlan> of(
      Question question, Program program, UnaryOperator<Expr> parameters) {
    Node node = question.answer();
    Cut cut =
        node instanceof Node.Top top && top.partition().isEmpty() && !top.cut().withTies()
            ? top.cut()
            : null;
    if (question.nodes().size() > 1
        || (cut == null && !(node instanceof Node.Bag))
        || node.input().size() != 1) {
      return Optional.empty();
    }
    Term term = node.input().get(0).mapExpressions(whole -> whole.rewrite(parameters));
    if (term.coefficient() != 1 || term.atoms().size() > 1) {
      return Optional.empty();
    } else if (term.atoms().isEmpty()) {
      return Optional.of(new ScanPlan(term, null, question.order(), cut));
    } else if (!(term.atoms().get(0) instanceof Atom.Scan)
        || term.expressions().flatMap(Expr::parts).anyMatch(ScanPlan::dependsOnPlatform)) {
      return Optional.empty();
    }
    return program
        .relation(node.reads().get(0))
        .map(read -> new StoredTable(read.node(), read.storedTypes()))
        .map(table -> new ScanPlan(term, table, question.order(), cut));
  }

  /** Whether it reads only the rows of one key, or none. */
  public boolean isLookup() {
    return table == null || !key.isEmpty();
  }

  /**
   * Gives the rows in the query's order, or gives false if the engine had better compute them. Only
   * a lookup may have parameters.
   */
  public boolean tryRun(
      ClientTransaction client,
      @Nullable String[] parameters,
      List<GivenRows> given,
      Consumer<@Nullable Object[]> rows) {
    List<@Nullable Object[]> found = new ArrayList<>();
    int most = given.isEmpty() ? MOST_HELD : Integer.MAX_VALUE;
    Consumer<@Nullable Object[]> candidates =
        row -> {
          if (found.size() <= most) {
            offer(new Binding(row, parameters), found);
          }
        };
    Optional<GivenRows> inHand =
        given.stream()
            .filter(each -> table != null && each.relation().node().equals(table.node()))
            .findFirst();
    if (table == null) {
      candidates.accept(new Object[0]);
    } else if (inHand.isPresent()) {
      inHand.get().rows().stream()
          .filter(row -> hasKey(new Binding(row, parameters)))
          .forEach(candidates);
    } else if (!tryRead(table, client, parameters, candidates) || found.size() > most) {
      return false;
    }
    if (cut != null) {
      found.sort(cutOrder);
      found.subList((int) Math.min(cut.end(), found.size()), found.size()).clear();
      found.subList(0, (int) Math.min(cut.offset(), found.size())).clear();
    }
    if (isOrdered || inHand.isEmpty()) {
      found.sort(order);
    }
    found.forEach(rows);
    return true;
  }

  private boolean tryRead(
      StoredTable stored,
      ClientTransaction client,
      @Nullable String[] parameters,
      Consumer<@Nullable Object[]> rows) {
    PendingRows changes = client.pending().get(stored.node());
    if (changes == null && (key.isEmpty() || mayBeChanged(stored, client))) {
      return false;
    }
    Transaction transaction = client.reading(stored.node());
    Consumer<@Nullable Object[]> left = changes == null ? rows : changes.withoutDeleted(rows);
    if (keyColumns == null) {
      stored.scan(transaction, conditions.stream().filter(it -> !it.canFail()).toList(), left);
      Objects.requireNonNull(changes).copies(1, rows);
      return true;
    }
    List<@Nullable Object> wanted =
        Arrays.asList(values(key, new Binding(new Object[0], parameters)));
    if (!wanted.contains(null)) {
      stored.find(transaction, keyColumns, List.of(wanted), left);
      if (changes != null) {
        changes.inserted(keyColumns, wanted, rows);
      }
    }
    return true;
  }

  private static boolean mayBeChanged(StoredTable stored, ClientTransaction client) {
    return !client.pending().isEmpty() && !client.program().feeds().containsKey(stored.node());
  }

  private boolean hasKey(Binding row) {
    return keyTests.stream().allMatch(test -> Boolean.TRUE.equals(test.of(row)));
  }

  /** A condition that fails is an error only if no other rules the row out. */
  private void offer(Binding row, List<@Nullable Object[]> found) {
    ConsortException failure = null;
    for (Scalar<Binding> test : tests) {
      try {
        if (!Boolean.TRUE.equals(test.of(row))) {
          return;
        }
      } catch (ConsortException failed) {
        failure = failed;
      }
    }
    if (failure != null) {
      throw failure;
    }
    found.add(values(head, row));
  }

  private static @Nullable Object[] values(List<Scalar<Binding>> scalars, Binding row) {
    @Nullable Object[] values = new Object[scalars.size()];
    for (int at = 0; at < values.length; at++) {
      values[at] = scalars.get(at).of(row);
    }
    return values;
  }

  /**
   * Gives whether the key then ensures the equality. A value that it rounds only narrows the
   * search.
   */
  private static boolean addKey(Expr own, Expr wanted, Map<Integer, Expr> fixed) {
    if (own instanceof Expr.Field column
        && column.atom() != PARAMETERS
        && wanted.fields().allMatch(field -> field.atom() == PARAMETERS)) {
      boolean isExact = wanted.type().equals(column.type());
      Expr value = isExact ? wanted : Functions.cast(wanted, column.type()).attempted();
      return fixed.putIfAbsent(column.column(), value) == null && isExact;
    }
    return false;
  }

  private static boolean dependsOnPlatform(Expr part) {
    return part instanceof Expr.Call call && call.function().dependsOnPlatform(call);
  }

  private static Stream<Expr> conjuncts(Expr condition) {
    return condition instanceof Expr.Call call && call.function() == Function.AND
        ? call.arguments().stream().flatMap(ScanPlan::conjuncts)
        : Stream.of(condition);
  }

  private static Scalar<Binding> compile(Expr expression) {
    return Evaluator.compile(
        expression,
        field -> {
          int column = field.column();
          return field.atom() == PARAMETERS
              ? binding -> binding.parameters()[column]
              : binding -> binding.row()[column];
        });
  }
}
