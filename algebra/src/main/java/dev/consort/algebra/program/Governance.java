package dev.consort.algebra.program;

import java.util.List;
import java.util.Map;

/**
 * What trust, curation and keys became, for the commands that explain them. The nodes need none of
 * this to be computed.
 *
 * @param self this project's name as a peer
 * @param providers per source declared with {@code by}, that peer
 */
public record Governance(
    String self, Map<String, String> providers, List<Key> keys, List<Rejections> rejections) {
  public static final Governance NONE = new Governance("", Map.of(), List.of(), List.of());

  /** Ends the name of a source's or a view's rows before decisions and policies. */
  public static final String GIVEN = "#given";

  /** Ends the name of a relation's rows before its keys, each with marks of what it rests on. */
  public static final String DERIVED = "#derived";

  /** Ends the name of the rows of a source that are left once its peer is distrusted. */
  public static final String TRUSTED = "#trusted";

  /** Ends the name of the source that holds a relation's accepted rows. */
  public static final String ACCEPTED = "#accepted";

  /**
   * The nodes that settle one key. Rows have their relation's stored columns.
   *
   * @param contested the rows whose key may be in conflict, once per set of peers that derive them:
   *     each followed by those peers with commas, then a score that is empty if it yields
   * @param lost the rows that the key keeps out
   * @param open the keys whose best rows tie
   */
  public record Key(
      String relation, List<Integer> columns, String contested, String lost, String open) {
    /** Above every score that ranks can make. */
    public static final String ACCEPTED_SCORE = "~";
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
