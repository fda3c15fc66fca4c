package dev.consort.algebra.program;

import dev.consort.algebra.Term;
import dev.consort.algebra.errors.Place;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What trust, curation, keys and equalities became, for the commands that explain them. The nodes
 * need none of this to be computed.
 *
 * @param self this project's name as a peer
 * @param providers per source declared with {@code by}, that peer
 * @param written the terms, as they were written, of each node that a policy rewrote
 */
public record Governance(
    String self,
    Map<String, String> providers,
    List<Key> keys,
    List<Rejections> rejections,
    List<Bar> bars,
    Map<String, List<Term>> written,
    Network network,
    List<Equality> equalities) {

  public static final Governance NONE = withoutPolicies("", Map.of(), Network.NONE);

  public static Governance withoutPolicies(
      String self, Map<String, String> providers, Network network) {
    return new Governance(
        self, providers, List.of(), List.of(), List.of(), Map.of(), network, List.of());
  }

  /** With these equalities, and with the rejections of only the relations that are shown. */
  public Governance withEqualities(List<Equality> added, Predicate<String> isShown) {
    List<Rejections> shown =
        rejections.stream().filter(each -> isShown.test(each.relation())).toList();
    return new Governance(self, providers, keys, shown, bars, written, network, List.copyOf(added));
  }

  /** The nodes with a row for each open conflict. A peer's are for that peer to settle. */
  public List<String> ownOpenConflicts() {
    return Stream.concat(
            keys.stream().filter(key -> Relation.peerOf(key.relation()).isEmpty()).map(Key::open),
            equalities.stream()
                .filter(each -> Relation.peerOf(each.relation()).isEmpty())
                .map(Equality::open))
        .toList();
  }

  /**
   * The conflicts of one equality rule.
   *
   * @param relation that of its pairs
   * @param contested give the pairs in conflict, each after the least name in its class or, for a
   *     pair of two values, after a null
   * @param open a node with a row for each of those classes, and each of those pairs of values
   */
  public record Equality(String relation, List<Term> contested, String open) {}

  /**
   * What one {@code distrust} keeps out of one of a relation's terms.
   *
   * @param ground as in {@code from bob} or {@code via m4}
   * @param barred gives the rows of the derivations that it bars
   */
  public record Bar(String relation, String ground, Place place, Term barred) {}

  /**
   * The nodes that settle one key. Rows have their relation's stored columns.
   *
   * @param candidates the rows that may take part, with marks
   * @param contested the rows whose key may be in conflict, once per set of peers that derive them:
   *     each followed by those peers with commas, then a score that is empty if it yields
   * @param lost the rows that the key keeps out
   * @param open the keys whose best rows tie, or are undecided
   * @param merges per key whose candidates merge, the row that they give; the empty text if none
   *     can
   */
  public record Key(
      String relation,
      List<Integer> columns,
      String candidates,
      String contested,
      String lost,
      String open,
      String merges) {
    /** Above every score that ranks can make. */
    public static final String ACCEPTED_SCORE = "~";

    /** Between those and an acceptance: for a row that a cycle lets neither win nor lose. */
    public static final String UNDECIDED_SCORE = "?";
  }

  /**
   * The {@code reject}s of one relation that fix the same columns.
   *
   * @param columns stored columns, hidden ones included
   * @param node a source with one row of those columns per statement, or {@code true} if there are
   *     none
   */
  public record Rejections(String relation, List<Integer> columns, String node) {}
}
