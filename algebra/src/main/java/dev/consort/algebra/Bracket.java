package dev.consort.algebra;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The nodes of a {@link Stratum.Alternation} that close in on one relation's rows from both sides.
 * The rows of all of them begin with the relation's.
 *
 * @param bound a set of an earlier stratum, which holds every row that either side could derive
 * @param width the number of the relation's columns
 */
public record Bracket(
    String bound, int width, List<Dispute> disputes, Side possible, Side certain) {
  /**
   * What is possible, or what is certain.
   *
   * @param rows the set that the relation's rules define. It negates nothing in the stratum
   * @param verdicts nodes in which each row depends only on the rows that are in dispute with it
   */
  public record Side(String rows, List<String> verdicts) {
    public List<String> nodes() {
      return Stream.concat(Stream.of(rows), verdicts.stream()).toList();
    }

    private Side renamed(UnaryOperator<String> names) {
      return new Side(names.apply(rows), verdicts.stream().map(names).toList());
    }
  }

  /**
   * Those rows of a set of an earlier stratum that agree on a key are in dispute with each other.
   */
  public record Dispute(String node, List<Integer> key) {}

  public List<String> nodes() {
    return Stream.concat(possible.nodes().stream(), certain.nodes().stream()).toList();
  }

  public Bracket renamed(UnaryOperator<String> names) {
    return new Bracket(
        names.apply(bound),
        width,
        disputes.stream().map(each -> new Dispute(names.apply(each.node()), each.key())).toList(),
        possible.renamed(names),
        certain.renamed(names));
  }
}
