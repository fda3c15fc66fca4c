package dev.consort.project.provenance;

import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.planner.Statistics;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.provenance.semirings.Amount;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.provenance.semirings.Model;
import dev.consort.project.provenance.semirings.Semiring;
import dev.consort.project.sync.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Explains the rows of one {@code Snapshot}, for as long as that is open.
 *
 * <p>A fact is written as in a rule, such as {@code ancestor("a", "c")}. It may be a pattern, with
 * {@code _} or with named arguments. Asking why a row is there when it is not, or the reverse, is
 * an error.
 */
public final class Provenance {
  /** The rows that match a pattern and are explained. */
  private static final int MOST_ROWS = 100;

  /** The bindings that are read in search of a proof, before the database is asked to search. */
  private static final int MOST_SEARCHED = 50_000;

  private static final int MOST_BINDINGS = 500_000;
  private static final int MOST_OF_GROUPS = 10_000;

  private final Reader reader;
  private final Roles roles;

  /** Users get one from {@code Snapshot.provenance}. */
  public Provenance(Catalog catalog, Program program, Map<String, Statistics> statistics) {
    this.reader = new Reader(catalog, program, statistics);
    this.roles = reader.roles;
  }

  /** A proof with the fewest rows, for each row that matches. */
  public Explanation why(String fact) {
    return why(fact, MOST_SEARCHED);
  }

  Explanation why(String fact, int mostSearched) {
    Pattern pattern = Pattern.parse(fact, roles.program);
    List<List<@Nullable Object>> rows = present(pattern);
    return prove(pattern, rows, new Walk.Limits(mostSearched, MOST_OF_GROUPS, null))
        .or(
            () -> {
              Annotation sizes = Annotation.proofSizes(reader, pattern.relation().node());
              return prove(pattern, rows, new Walk.Limits(MOST_BINDINGS, MOST_OF_GROUPS, sizes));
            })
        .orElseThrow(() -> tooMany(pattern));
  }

  /** Every clean derivation of each row that matches, and of all the rows behind them. */
  public Explanation whyAll(String fact) {
    Pattern pattern = Pattern.parse(fact, roles.program);
    List<List<@Nullable Object>> rows = present(pattern);
    Walk walk = new Walk(reader, new Walk.Limits(MOST_BINDINGS, MOST_OF_GROUPS, null));
    List<Vertex> roots = roots(walk, pattern, rows);
    boolean isWhole = walk.expandAll();
    return Explanations.graph(reader, walk, roots, !isWhole || rows.size() > MOST_ROWS);
  }

  /** Whether any row matches. */
  public boolean isPresent(String fact) {
    Pattern pattern = Pattern.parse(fact, roles.program);
    return !reader.matching(pattern.relation().node(), pattern, 1).isEmpty();
  }

  /** What keeps a row out, and what each rule lacks to derive it. */
  public Absence whyNot(String fact) {
    Pattern pattern = Pattern.parse(fact, roles.program);
    String node = pattern.relation().node();
    for (List<@Nullable Object> row : reader.matching(node, pattern, 1)) {
      throw Problem.of(Problem.Category.INPUT, roles.fact(node, row) + " is there")
          .withHelp("`consort why` shows its proof")
          .exception();
    }
    return new Misses(reader).explain(pattern);
  }

  /** One row's polynomial, over source rows, facts and accepted rows. */
  public Formula formula(String fact, Model model) {
    Pattern row = only(fact);
    Walk walk = wholeGraph(row).orElseThrow(() -> tooMany(row));
    return new Formulas(roles, model).of(walk, walk.vertices().get(0));
  }

  /**
   * One row's value in any semiring.
   *
   * @param valuation the value of one copy of a source row, or of a fact or an accepted row
   */
  public <T> T evaluate(String fact, Semiring<T> semiring, Function<Fact, T> valuation) {
    Pattern row = only(fact);
    return evaluate(row, semiring, valuation).orElseThrow(() -> tooMany(row));
  }

  /**
   * One row's count, cost, confidence or clearance.
   *
   * @param weights columns of sources, such as {@code edge.length}
   */
  public Amount measure(String fact, Measure measure, List<String> weights) {
    Weights columns = new Weights(measure, weights, roles);
    Pattern row = only(fact);
    return evaluate(row, measure, columns::of)
        .map(
            amount ->
                MeasureArithmetic.of(columns).type().equals(Type.FLOAT) ? amount.rounded() : amount)
        .orElseGet(
            () -> {
              Set<Amount> value = new HashSet<>();
              Annotation.of(reader, columns, row.relation().node())
                  .read(row, (copy, amount) -> value.add(amount));
              return value.iterator().next();
            });
  }

  /** As {@link #measure}, for every row in order and once per copy. The database does the work. */
  public void annotate(
      String name,
      Measure measure,
      List<String> weights,
      BiConsumer<List<@Nullable Object>, Amount> rows) {
    Relation relation = Names.relation(roles.program, name, Place.NOWHERE);
    reader.requireCurrent(relation.node());
    Annotation.of(reader, new Weights(measure, weights, roles), relation.node())
        .read(new Pattern(relation, Map.of()), rows);
  }

  private Optional<Explanation> prove(
      Pattern pattern, List<List<@Nullable Object>> rows, Walk.Limits limits) {
    Walk walk = new Walk(reader, limits);
    List<Vertex> roots = roots(walk, pattern, rows);
    ShortestProof proof = new ShortestProof(roles, walk);
    return proof.search(roots)
        ? Optional.of(Explanations.proof(reader, proof, roots, rows.size() > MOST_ROWS))
        : Optional.empty();
  }

  private <T> Optional<T> evaluate(Pattern row, Semiring<T> semiring, Function<Fact, T> valuation) {
    return wholeGraph(row)
        .map(
            walk ->
                new SemiringEvaluation<>(roles, walk, semiring, valuation)
                    .valueOf(walk.vertices().get(0)));
  }

  /** With the row as its first vertex. */
  private Optional<Walk> wholeGraph(Pattern row) {
    Walk walk = new Walk(reader, new Walk.Limits(MOST_BINDINGS, Integer.MAX_VALUE, null));
    walk.vertex(row.relation().node(), new ArrayList<>(row.values().values()));
    return walk.expandAll() ? Optional.of(walk) : Optional.empty();
  }

  private static List<Vertex> roots(Walk walk, Pattern pattern, List<List<@Nullable Object>> rows) {
    return rows.stream()
        .limit(MOST_ROWS)
        .map(row -> walk.vertex(pattern.relation().node(), row))
        .toList();
  }

  private List<List<@Nullable Object>> present(Pattern pattern) {
    List<List<@Nullable Object>> rows =
        reader.matching(pattern.relation().node(), pattern, MOST_ROWS + 1);
    if (rows.isEmpty()) {
      throw Problem.of(Problem.Category.INPUT, "there is no row " + pattern)
          .withHelp("`consort why-not` says what keeps it out")
          .exception();
    }
    return rows;
  }

  private Pattern only(String fact) {
    Pattern pattern = Pattern.parse(fact, roles.program);
    List<List<@Nullable Object>> rows = present(pattern);
    if (rows.size() > 1) {
      throw Problem.of(Problem.Category.INPUT, "more than one row matches " + pattern)
          .withHelp("name one, such as " + roles.fact(pattern.relation().node(), rows.get(0)))
          .exception();
    }
    return Pattern.of(pattern.relation(), rows.get(0));
  }

  private static ConsortException tooMany(Pattern pattern) {
    return Problem.of(
            Problem.Category.LIMIT,
            "more than " + MOST_BINDINGS + " derivations are behind " + pattern)
        .withHelp("count, cost, confidence and clearance have no such limit")
        .exception();
  }
}
