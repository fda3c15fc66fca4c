package dev.consort.rules.checking;

import dev.consort.algebra.program.Relation;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The checked statements of trust, curation and keys, of all authors. Peers and labels are in lower
 * case.
 *
 * @param shunned by author, the peers that it distrusts altogether
 * @param preferred by author
 * @param preferredFor by relation, where that has a preference of its own
 */
public record Policies(
    String self,
    Map<String, String> providers,
    List<Distrust> distrusts,
    Map<String, Set<String>> shunned,
    List<WrittenRow> accepted,
    List<WrittenRow> rejected,
    List<Key> keys,
    Map<String, List<String>> preferred,
    Map<String, List<String>> preferredFor) {

  /** A peer or a rule: something that a derivation can rest on. */
  public record Ground(boolean isPeer, String name) implements Comparable<Ground> {
    public static Ground peer(String name) {
      return new Ground(true, name);
    }

    /** A project's rule is the same ground at home and in its publications. */
    public static Ground rule(String peer, String label) {
      return new Ground(false, Relation.nodeOf(label.contains(".") ? label : peer + "." + label));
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

  /** The peer whose publication defines a node, or the empty text if this project does. */
  public String authorOf(String node) {
    return Relation.peerOf(node);
  }

  /** The peer who wrote a node: this project for its own, and for those that it has published. */
  public String peerOf(String node) {
    return authorOf(node).isEmpty() ? self : authorOf(node);
  }

  public Set<String> withAccepts() {
    return accepted.stream().map(row -> row.relation().node()).collect(Collectors.toSet());
  }

  /** The peers in the order that settles a relation's conflicts. */
  public List<String> ranking(String node) {
    return preferredFor.getOrDefault(node, preferred.getOrDefault(authorOf(node), List.of()));
  }

  public Set<String> keyed() {
    return keys.stream().map(key -> key.relation().node()).collect(Collectors.toSet());
  }

  public boolean isEmpty() {
    return distrusts.isEmpty()
        && shunned.isEmpty()
        && accepted.isEmpty()
        && rejected.isEmpty()
        && keys.isEmpty();
  }
}
