package dev.consort.project.curation;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Expr;
import dev.consort.algebra.Term;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.project.Conflict;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one key's conflicts, in order of key, from the nodes that settle it. Who claimed each side,
 * and who accepted it, are left for provenance to add.
 */
public final class Conflicts {
  private record Claim(Set<String> peers, SortedSet<String> scores) {}

  private final Relation relation;
  private final Governance.Key key;
  private final Consumer<Conflict> conflicts;
  private final Map<List<@Nullable Object>, Claim> claims = new LinkedHashMap<>();
  private Map<String, @Nullable Object> current = Map.of();

  private Conflicts(Relation relation, Governance.Key key, Consumer<Conflict> conflicts) {
    this.relation = relation;
    this.key = key;
    this.conflicts = conflicts;
  }

  public static void read(
      Relation relation,
      Governance.Key key,
      Transaction transaction,
      Consumer<Conflict> conflicts) {
    new Conflicts(relation, key, conflicts).read(transaction, List.of());
  }

  /** The conflicts of one key whose rows, as atom 0, meet some conditions on that key. */
  public static List<Conflict> where(
      Relation relation, Governance.Key key, List<Expr> conditions, Transaction transaction) {
    List<Conflict> found = new ArrayList<>();
    new Conflicts(relation, key, found::add).read(transaction, conditions);
    return found;
  }

  private void read(Transaction transaction, List<Expr> conditions) {
    int width = relation.storedTypes().size();
    List<Type> types =
        Stream.concat(relation.storedTypes().stream(), Stream.of(Type.TEXT, Type.TEXT)).toList();
    Term contested = Term.copying(Atom.scan(key.contested()), types).where(conditions);
    List<Expr> keyValues =
        relation.withHidden(key.columns()).stream().map(contested.head()::get).toList();
    Term keyFirst =
        contested.withHead(Stream.concat(keyValues.stream(), contested.head().stream()).toList());
    transaction.read(
        new Query.Sorted(Query.copies(keyFirst.types(), List.of(keyFirst))),
        found -> {
          @Nullable Object[] stored = Arrays.copyOfRange(found, keyValues.size(), found.length);
          add(
              Values.visible(relation, stored),
              String.valueOf(stored[width]),
              String.valueOf(stored[width + 1]));
        });
    flush();
  }

  private void add(List<@Nullable Object> row, String peers, String score) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    key.columns()
        .forEach(column -> values.put(relation.columns().get(column).name(), row.get(column)));
    if (!values.equals(current)) {
      flush();
      current = values;
    }
    Claim claim =
        claims.computeIfAbsent(row, unused -> new Claim(new TreeSet<>(), new TreeSet<>()));
    claim.peers().addAll(List.of(peers.split(",", 0)));
    claim.scores().add(score);
  }

  /** One row that several sets of peers derive is no conflict. */
  private void flush() {
    if (claims.size() > 1) {
      List<String> scores = claims.values().stream().map(claim -> claim.scores().last()).toList();
      String best = Collections.max(scores);
      boolean isOpen =
          Collections.frequency(scores, best) > 1 || best.equals(Governance.Key.UNDECIDED_SCORE);
      List<Conflict.Side> sides = new ArrayList<>();
      claims.forEach(
          (row, claim) ->
              sides.add(
                  new Conflict.Side(
                      row,
                      standing(claim.scores().last(), best, isOpen),
                      List.copyOf(claim.peers()),
                      List.of(),
                      null)));
      sides.sort(Comparator.comparing(Conflict.Side::standing));
      conflicts.accept(new Conflict(relation, current, isOpen, sides));
    }
    claims.clear();
  }

  private static Conflict.Standing standing(String score, String best, boolean isOpen) {
    if (!score.equals(best)) {
      return score.isEmpty() ? Conflict.Standing.YIELDED : Conflict.Standing.LOST;
    }
    if (isOpen) {
      return best.equals(Governance.Key.UNDECIDED_SCORE)
          ? Conflict.Standing.UNDECIDED
          : Conflict.Standing.TIED;
    }
    return score.equals(Governance.Key.ACCEPTED_SCORE)
        ? Conflict.Standing.ACCEPTED
        : Conflict.Standing.WON;
  }
}
