package dev.consort.project.curation;

import dev.consort.algebra.Term;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Governance;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.engine.Transaction;
import dev.consort.project.Conflict;
import dev.consort.project.Unknown;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one equality's conflicts. A class with several values has its pairs for sides, and a pair
 * of two values is a conflict by itself.
 */
public final class EqualityConflicts {
  private final Relation relation;
  private final List<String> peers;
  private final Consumer<Conflict> conflicts;
  private final List<Conflict.Side> sides = new ArrayList<>();
  private Map<String, @Nullable Object> key = Map.of();

  private EqualityConflicts(Relation relation, String writer, Consumer<Conflict> conflicts) {
    this.relation = relation;
    this.peers = List.of(writer);
    this.conflicts = conflicts;
  }

  public static void read(
      Program program,
      Governance.Equality equality,
      Transaction transaction,
      Consumer<Conflict> conflicts) {
    String peer = Relation.peerOf(equality.relation());
    EqualityConflicts reader =
        new EqualityConflicts(
            program.relation(equality.relation()).orElseThrow(),
            peer.isEmpty() ? program.governance().self() : peer,
            conflicts);
    List<Term> contested = equality.contested();
    transaction.read(
        new Query.Sorted(Query.copies(contested.get(0).types(), contested)), reader::add);
    reader.flush();
  }

  private void add(@Nullable Object[] found) {
    List<@Nullable Object> pair =
        Values.visible(relation, Arrays.copyOfRange(found, 1, found.length));
    Map<String, @Nullable Object> own = new LinkedHashMap<>();
    if (found[0] instanceof String least) {
      own.put("class", new Unknown(least));
    } else {
      own.put(relation.columns().get(0).name(), pair.get(0));
      own.put(relation.columns().get(1).name(), pair.get(1));
    }
    if (!own.equals(key)) {
      flush();
      key = own;
    }
    sides.add(new Conflict.Side(pair, Conflict.Standing.TIED, peers, peers, null));
  }

  private void flush() {
    if (!sides.isEmpty()) {
      conflicts.accept(new Conflict(relation, key, true, List.copyOf(sides)));
    }
    sides.clear();
  }
}
