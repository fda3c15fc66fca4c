package dev.consort.engine.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.algebra.Expr;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.evaluation.groups.CutEvaluator;
import dev.consort.algebra.evaluation.groups.SummaryEvaluator;
import dev.consort.algebra.evaluation.groups.WindowEvaluator;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Cut;
import dev.consort.algebra.groups.Frame;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.SortKey;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.groups.WindowCall;
import dev.consort.algebra.groups.WindowFunction;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.values.Domain;
import dev.consort.algebra.values.Interval;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.testing.PostgresCluster;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Aggregates, windows and cuts over random rows of edge values, in Java and on PostgreSQL. */
class GroupsInJavaTest {
  private static final List<Type> TYPES =
      List.of(
          Type.INT,
          Type.INT,
          Type.decimal(12, 2),
          Type.decimal(30, 4),
          Type.FLOAT,
          Type.TEXT,
          Type.BOOL,
          Type.DATE,
          Type.TIMESTAMP);
  private static final List<String> VALUES =
      List.of(
          "0|1|2|5",
          "0|-7|9223372036854775807|9223372036854775806|-9223372036854775808",
          "0|0.05|-2.5|1.5|9999999999.99",
          "1|-0.0001|12345678901234567890123456.7891",
          "0|0.5|-2.25|3|1024|7|8|9|NaN|Infinity|-Infinity",
          "|a|B|😀|\uFFFD",
          "t|f",
          "2024-01-31|2024-02-29|2024-03-01|2024-03-31",
          "2024-01-31 12:00|2024-02-29 12:00|2024-03-01 12:00");
  private static final int BOOL = 6;
  private static final Table ROWS = new Table("t", "values");

  @TempDir static Path folder;
  private static Engine postgres;

  private Random random;

  @BeforeAll
  static void connect() throws SQLException {
    PostgresCluster cluster = PostgresCluster.shared();
    postgres =
        Engines.open(
            new Engines.Address(cluster.url(cluster.createDatabase()), "consort", folder, "local"));
  }

  @AfterAll
  static void disconnect() {
    if (postgres != null) {
      postgres.close();
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreeWithPostgres(int seed) {
    random = new Random(seed);
    List<Object[]> rows = new ArrayList<>();
    for (int count = 1 + seed % 12; count > 0; count--) {
      rows.addAll(Collections.nCopies(1 + random.nextInt(2), row()));
    }
    Query input = Query.rowsOf(ROWS, TYPES);
    try (Transaction transaction = postgres.read()) {
      transaction.run(
          List.of(
              new Step.Compute(
                  ROWS, Query.copies(TYPES, rows.stream().map(GroupsInJavaTest::term).toList()))));

      List<AggregateCall> aggregates =
          Stream.of(AggregateFunction.values())
              .filter(function -> function != AggregateFunction.GROUPING)
              .map(this::aggregate)
              .map(this::withClauses)
              .toList();
      Summary summary =
          Summary.of(new Node.Aggregate("n", TYPES, List.of(), Grouping.by(List.of()), aggregates));
      SummaryEvaluator.OpenGroup group = SummaryEvaluator.of(summary).start(0, new Object[0]);
      rows.stream().distinct().forEach(row -> group.add(row, Collections.frequency(rows, row)));
      check(
          transaction,
          new GroupedQuery.Summarised(input, summary),
          aggregates,
          List.<Object[]>of(group.row()));

      for (int count = 0; count < 16; count++) {
        List<WindowCall> calls = List.of(window());
        check(
            transaction,
            new GroupedQuery.Windowed(input, List.of(), calls),
            calls,
            new WindowEvaluator(calls, TYPES).rows(rows));
      }

      var cut =
          new Cut(
              List.of(key(random.nextInt(TYPES.size()))),
              random.nextInt(3),
              random.nextInt(5),
              random.nextBoolean());
      check(
          transaction,
          new GroupedQuery.Trimmed(input, List.of(), cut),
          cut,
          new CutEvaluator(cut, TYPES).kept(rows));
    }
  }

  private static void check(
      Transaction transaction, Query query, Object described, List<Object[]> found) {
    List<Object[]> expected = new ArrayList<>();
    transaction.read(query, row -> expected.add(row.clone()));
    assertThat(shown(found)).as("%s", described).isEqualTo(shown(expected));
  }

  /** The order of summation shows in a float's last digits. */
  private static List<String> shown(List<Object[]> rows) {
    return rows.stream()
        .map(
            row ->
                Stream.of(row)
                    .map(
                        value ->
                            value instanceof Double number && Double.isFinite(number)
                                ? String.format(
                                    Locale.ROOT,
                                    "%.7g",
                                    Math.abs(number) < 1e-9 ? 0 : number * (1 + 1e-11))
                                : value)
                    .toList()
                    .toString())
        .sorted()
        .toList();
  }

  private Object[] row() {
    Object[] row = new Object[TYPES.size()];
    Arrays.setAll(
        row,
        column ->
            random.nextInt(6) == 0
                ? null
                : Domain.of(TYPES.get(column))
                    .parse(pick(List.of(VALUES.get(column).split("\\|", -1)))));
    return row;
  }

  private static Term term(Object[] row) {
    return Term.of(
        List.of(),
        List.of(),
        IntStream.range(0, row.length)
            .<Expr>mapToObj(column -> new Expr.Literal(row[column], TYPES.get(column)))
            .toList());
  }

  /** Statistics of floats get small numbers, since large ones leave only rounding to compare. */
  private AggregateCall aggregate(AggregateFunction function) {
    while (true) {
      List<Integer> arguments = random.ints(random.nextInt(3), 0, TYPES.size()).boxed().toList();
      boolean fits = function.resultType(arguments.stream().map(TYPES::get).toList()).isPresent();
      if (fits && (arguments.size() < 2 || Set.of(0, 4).containsAll(arguments))) {
        AggregateCall call = AggregateCall.of(function, arguments, TYPES);
        if (!arguments.equals(List.of(3))
            || !(function.isSpread() || function == AggregateFunction.AVG)) {
          return random.nextInt(3) == 0 ? call.filteredBy(BOOL) : call;
        }
      }
    }
  }

  private AggregateCall withClauses(AggregateCall call) {
    if (call.function().isPercentile()) {
      return call.atFraction(BigDecimal.valueOf(random.nextInt(11), 1))
          .orderedBy(List.of(key(call.arguments().get(0))));
    }
    boolean canBeDistinct = call.arguments().size() == 1 && !call.function().isSpread();
    return canBeDistinct && random.nextBoolean()
        ? call.ofDistinctValues()
        : call.orderedBy(List.of(key(0)));
  }

  /** Draws until the frame suits the order, and the function its arguments. */
  private WindowCall window() {
    boolean aggregates = random.nextBoolean();
    Frame.Mode mode = pick(List.of(Frame.Mode.values()));
    WindowFunction function = pick(List.of(WindowFunction.values()));
    while (true) {
      try {
        List<SortKey> order = List.of(key(random.nextInt(TYPES.size())));
        Frame.Unit unit = pick(List.of(Frame.Unit.values()));
        var frame = new Frame(mode, bound(unit), bound(unit));
        List<Integer> arguments =
            Collections.nCopies(random.nextInt(3), random.nextInt(TYPES.size()));
        return aggregates
            ? WindowCall.of(
                aggregate(pick(List.of(AggregateFunction.values()))), order, frame, TYPES)
            : WindowCall.of(
                function.sqlName(), arguments, random.nextInt(6) - 1, order, frame, TYPES);
      } catch (ConsortException refused) {
        // Another draw follows.
      }
    }
  }

  private Frame.Bound bound(Frame.Unit unit) {
    var offset =
        BigDecimal.valueOf(
            random.nextInt(4) * (unit == Frame.Unit.MICROSECONDS ? Interval.DAY : 1));
    return pick(
        List.of(
            Frame.Bound.FIRST,
            Frame.Bound.CURRENT,
            Frame.Bound.LAST,
            Frame.Bound.preceding(offset, unit),
            Frame.Bound.following(offset, unit)));
  }

  private SortKey key(int column) {
    return new SortKey(column, random.nextBoolean(), random.nextBoolean());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
