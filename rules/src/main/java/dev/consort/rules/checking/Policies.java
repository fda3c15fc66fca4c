package dev.consort.rules.checking;

import dev.consort.algebra.program.Relation;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The checked statements of trust, curation and keys. Peers and labels are in lower case. */
public record Policies(
    String self,
    Map<String, String> providers,
    List<Distrust> distrusts,
    Set<String> shunned,
    List<Fact> accepted,
    List<Fact> rejected,
    List<Key> keys,
    List<String> preferred) {

  /** A peer or a rule: something that a derivation can rest on. */
  public record Ground(boolean isPeer, String name) implements Comparable<Ground> {
    public static Ground peer(String name) {
      return new Ground(true, name);
    }

    public static Ground rule(String label) {
      return new Ground(false, Relation.nodeOf(label));
    }

    @Override
    public int compareTo(Ground other) {
      return Comparator.comparing(Ground::isPeer).thenComparing(Ground::name).compare(this, other);
    }
  }

  /**
   * {@code distrust … from} or {@code via}.
   *
   * @param matching a rule whose one atom is the relation, and whose body holds for the rows meant
   */
  public record Distrust(Relation relation, Ground ground, Rule matching) {}

  /** {@code key}, with the columns in order of position. */
  public record Key(Relation relation, List<Integer> columns) {}

  public boolean isEmpty() {
    return distrusts.isEmpty()
        && shunned.isEmpty()
        && accepted.isEmpty()
        && rejected.isEmpty()
        && keys.isEmpty();
  }
}
