package dev.consort.engine.memory.joins;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Function;
import dev.consort.engine.memory.rows.IndexKey;
import dev.consort.engine.memory.tables.TableRef;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An order in which to bind a term's atoms, chosen from the sizes that their tables have now.
 *
 * @param cost about how many rows it passes, each at its price
 */
record JoinOrder(List<Binding> bindings, double cost) {
  /** A scan is looked up by its key, or read whole if it comes first and has none. */
  record Binding(int atom, List<JoinGraph.KeyPart> key) {}

  /** Past so many atoms, only the two smallest are tried as the first. */
  private static final int MOST_STARTS = 12;

  /** The prices of a row, where 1 is that of finding it in a table that fits the cache. */
  private static final double SCANNING = 0.5;

  private static final double FETCHING = 6;
  private static final double INDEXING = 6;

  /** A key that finds so few rows is not worth a wider index. */
  private static final double FEW = 8;

  private static final int LARGE = 1 << 16;
  private static final double SMALL_PART = 0.005;
  private static final double EQUAL_SHARE = 0.2;
  private static final double TEST_SHARE = 0.6;

  /** Tries each atom as the first, and from there takes the atom that multiplies the rows least. */
  static JoinOrder choose(
      List<Atom> atoms, @Nullable AtomRows[] rows, JoinGraph graph, boolean keepsIndexes) {
    Search search = new Search(atoms, rows, graph, keepsIndexes);
    List<Integer> starts =
        IntStream.range(0, atoms.size())
            .filter(atom -> atoms.get(atom) instanceof Atom.Scan)
            .boxed()
            .sorted(Comparator.comparingDouble(search::leastCostFrom))
            .limit(atoms.size() <= MOST_STARTS ? MOST_STARTS : 2)
            .toList();
    JoinOrder best = search.from(starts.isEmpty() ? -1 : starts.get(0));
    for (int start : starts.subList(Math.min(1, starts.size()), starts.size())) {
      if (search.leastCostFrom(start) < best.cost()) {
        JoinOrder other = search.from(start);
        best = other.cost() < best.cost() ? other : best;
      }
    }
    return best;
  }

  /** With {@code keepsIndexes}, an index of a stored table serves later writes, and so is free. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Search(
      List<Atom> atoms, @Nullable AtomRows[] rows, JoinGraph graph, boolean keepsIndexes) {

    /** What binding an atom does to each row so far, and what it costs once. */
    private record Choice(Binding binding, double found, double kept, double setUp) {}

    private AtomRows rowsOf(int atom) {
      return Objects.requireNonNull(rows[atom]);
    }

    double leastCostFrom(int atom) {
      return constantKey(atom).isEmpty() ? SCANNING * (double) rowsOf(atom).count() : 1;
    }

    /**
     * A first atom is looked up by its constants where an index does that already, or where a write
     * asks one large table for a small part, as a deletion by pattern does.
     */
    private List<JoinGraph.KeyPart> constantKey(int atom) {
      List<JoinGraph.KeyPart> key = graph.keyParts(atom, new BitSet());
      TableRef table = rowsOf(atom).table();
      if (key.isEmpty() || table.live() == 0) {
        return List.of();
      }
      IndexKey index = JoinGraph.keyOf(key);
      boolean isWorthAnIndex =
          atoms.size() == 1
              && table.isKeptByWriter()
              && !index.isComputed()
              && table.live() > LARGE
              && table.fanout(index) < table.live() * SMALL_PART;
      return isWorthAnIndex || table.hasIndex(index) ? key : List.of();
    }

    private double priceOfRow(Binding binding, boolean isFirst) {
      AtomRows read = rows[binding.atom()];
      if (read == null) {
        return 1;
      }
      return isFirst && binding.key().isEmpty() ? SCANNING : read.count() > LARGE ? FETCHING : 1;
    }

    JoinOrder from(int start) {
      List<Binding> bindings = new ArrayList<>();
      BitSet bound = new BitSet();
      @Nullable Choice[] choices = new Choice[atoms.size()];
      double passing = 1;
      double cost = 0;
      while (bindings.size() < atoms.size()) {
        Choice next =
            bindings.isEmpty() && start >= 0
                ? scan(start, constantKey(start), bound)
                : cheapest(choices, bound, passing);
        bindings.add(next.binding());
        bound.set(next.binding().atom());
        graph.neighbours(next.binding().atom()).stream().forEach(atom -> choices[atom] = null);
        cost +=
            next.setUp()
                + passing * (1 + next.found()) * priceOfRow(next.binding(), bindings.size() == 1);
        passing *= next.kept();
      }
      return new JoinOrder(bindings, cost);
    }

    /** A choice, once worked out, holds until a neighbour of its atom is bound. */
    private Choice cheapest(@Nullable Choice[] choices, BitSet bound, double passing) {
      Choice best = null;
      double least = 0;
      for (int atom = bound.nextClearBit(0); atom < atoms.size(); ) {
        Choice choice = choices[atom] != null ? choices[atom] : choice(atom, bound);
        choices[atom] = choice;
        double price = choice == null ? 0 : choice.kept() + choice.setUp() / (1 + passing);
        if (choice != null && (best == null || price < least)) {
          best = choice;
          least = price;
        }
        atom = bound.nextClearBit(atom + 1);
      }
      return Objects.requireNonNull(best);
    }

    private @Nullable Choice choice(int atom, BitSet bound) {
      if (atoms.get(atom) instanceof Atom.Scan) {
        return scan(atom, key(atom, bound), bound);
      }
      boolean isReady =
          atoms.get(atom).expressions().stream()
              .flatMap(Expr::fields)
              .allMatch(field -> field.atom() == atom || bound.get(field.atom()));
      double kept = atoms.get(atom) instanceof Atom.Generator ? 2 : TEST_SHARE;
      return isReady ? new Choice(new Binding(atom, List.of()), 1, kept, 0) : null;
    }

    /** Constants and computed parts join the key only where its plain columns find many rows. */
    private List<JoinGraph.KeyPart> key(int atom, BitSet bound) {
      List<JoinGraph.KeyPart> all = graph.keyParts(atom, bound);
      List<JoinGraph.KeyPart> plain =
          all.stream()
              .filter(part -> part.own().expression() instanceof Expr.Field)
              .filter(part -> !part.wanted().atoms().isEmpty())
              .toList();
      return !plain.isEmpty() && rowsOf(atom).fanout(JoinGraph.keyOf(plain)) <= FEW ? plain : all;
    }

    private Choice scan(int atom, List<JoinGraph.KeyPart> key, BitSet bound) {
      AtomRows read = rowsOf(atom);
      IndexKey index = JoinGraph.keyOf(key);
      double found = key.isEmpty() ? (double) read.count() : read.fanout(index);
      BitSet after = (BitSet) bound.clone();
      after.set(atom);
      double kept = found;
      for (Expr test : graph.newTests(bound, after, key)) {
        kept *=
            test instanceof Expr.Call call && call.function() == Function.EQUAL
                ? EQUAL_SHARE
                : TEST_SHARE;
      }
      TableRef table = read.table();
      boolean isFree =
          (bound.isEmpty() && key.isEmpty())
              || table.live() == 0
              || table.hasIndex(index)
              || (keepsIndexes && table.table().isRows());
      return new Choice(new Binding(atom, key), found, kept, isFree ? 0 : INDEXING * table.live());
    }
  }
}
