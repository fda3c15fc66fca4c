package dev.consort.planner.costs;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.groups.AggregateCall;
import dev.consort.algebra.groups.AggregateFunction;
import dev.consort.algebra.groups.Grouping;
import dev.consort.algebra.groups.Summary;
import dev.consort.algebra.plan.GroupedQuery;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.values.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The profiles of stored columns. One is taken when a search first needs it, and again once its
 * table has grown or shrunk by a quarter, so changes of data never pay for them.
 */
public final class Profiles {
  private static final double SAMPLED_ROWS = 20_000;
  private static final double MOST_DRIFT = 0.25;

  /** What the planner may ask of the database. */
  public interface Database {
    /** Where a table's rows can be read now, if anywhere: {@code plan} computes nothing. */
    Optional<Table> locate(Table table);

    void read(Query query, Consumer<@Nullable Object[]> rows);
  }

  private final Database database;
  private final Map<String, Map<String, Profile>> byNode = new TreeMap<>();
  private final Map<List<?>, Boolean> keys = new HashMap<>();

  /** {@code known} is what {@link #all} gave earlier. */
  public Profiles(Database database, Map<String, Map<String, Profile>> known) {
    this.database = database;
    known.forEach((node, columns) -> byNode.put(node, new TreeMap<>(columns)));
  }

  /** By node, then by the number of the column. */
  public Map<String, Map<String, Profile>> all() {
    return Collections.unmodifiableMap(byNode);
  }

  /** Forgets a node whose rows have been redefined. */
  public void forget(String node) {
    byNode.remove(node);
    keys.clear();
  }

  /** The profile of a column of a table that has so many rows. */
  public Optional<Profile> of(Table table, Expr.Field column, long rows) {
    Map<String, Profile> columns =
        byNode.computeIfAbsent(table.toString(), node -> new TreeMap<>());
    String key = String.valueOf(column.column());
    Profile known = columns.get(key);
    if (known == null || Math.abs(known.rows() - rows) > MOST_DRIFT * rows) {
      database
          .locate(table)
          .ifPresent(place -> sample(place, column, rows, taken -> columns.put(key, taken)));
    }
    return Optional.ofNullable(columns.get(key));
  }

  /** Whether no two rows of a table agree on some columns. This is counted, never estimated. */
  public boolean isKey(Table table, List<Expr> columns) {
    return keys.computeIfAbsent(
        List.of(table, columns),
        unused -> database.locate(table).filter(place -> !repeats(place, columns)).isPresent());
  }

  private boolean repeats(Table table, List<Expr> columns) {
    Term values = Term.of(List.of(Atom.scan(table)), List.of(), columns);
    Table counts = new Table("#key", "counts");
    Term repeated =
        Term.of(
            List.of(Atom.scan(counts)),
            List.of(Expr.test(Function.GREATER, Expr.Field.tally(0), Expr.of(1))),
            List.of(Expr.of(true)));
    Query query =
        new Query.With(
            counts,
            Query.net(values.types(), List.of(values)),
            Query.copies(repeated.types(), List.of(repeated)));
    List<Boolean> found = new ArrayList<>();
    database.read(new Query.Limited(query, 1), row -> found.add(true));
    return !found.isEmpty();
  }

  private void sample(Table table, Expr.Field column, long rows, Consumer<Profile> result) {
    Type type = column.type();
    List<Type> types = List.of(type);
    AggregateCall values = AggregateCall.of(AggregateFunction.COUNT, List.of(0), types);
    List<AggregateCall> calls =
        new ArrayList<>(
            List.of(
                AggregateCall.of(AggregateFunction.COUNT, List.of(), types),
                values,
                values.ofDistinctValues()));
    boolean hasRange = !Double.isNaN(Profile.position(Domain.of(type).zero()));
    if (hasRange) {
      calls.add(AggregateCall.of(AggregateFunction.MIN, List.of(0), types));
      calls.add(AggregateCall.of(AggregateFunction.MAX, List.of(0), types));
    }
    Query sample =
        new Query.Sampled(
            table, column.column(), type, Math.min(1, SAMPLED_ROWS / Math.max(1, rows)));
    database.read(
        new GroupedQuery.Summarised(
            sample, Summary.ofResults(types, Grouping.by(List.of()), calls)),
        row -> {
          double seen = Math.max(1, Profile.position(row[0]));
          double present = Profile.position(row[1]);
          result.accept(
              new Profile(
                  rows,
                  distinct(
                      Profile.position(row[2]), present, Math.max(present, rows * present / seen)),
                  1 - present / seen,
                  hasRange ? Profile.end(row[3]) : Double.NaN,
                  hasRange ? Profile.end(row[4]) : Double.NaN));
        });
  }

  /** How many equally common values would show so many distinct ones in a sample, by bisection. */
  static double distinct(double seen, double sampled, double all) {
    double low = Math.max(1, seen);
    double high = Math.max(low, all);
    while (high > low * 1.01) {
      double middle = Math.sqrt(low * high);
      if (middle * (1 - Math.pow(1 - sampled / all, all / middle)) < seen) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
