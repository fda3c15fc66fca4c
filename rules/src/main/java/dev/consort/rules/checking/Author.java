package dev.consort.rules.checking;

import dev.consort.rules.syntax.Statement;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Who wrote some statements: this project, or a peer in a publication. A peer's names are qualified
 * before they are looked up, which is what confines it to its own and to what is published.
 *
 * @param peer in lower case, or the empty text for this project's own files
 */
public record Author(String peer, List<Statement> statements) {
  public boolean isHome() {
    return peer.isEmpty();
  }

  /** The name as the whole network knows it. */
  public String qualify(String name) {
    return isHome() || name.contains(".") ? name : peer + "." + name;
  }

  /** The peers that it declares. */
  public Set<String> peers() {
    return only(Statement.Peer.class)
        .map(peer -> peer.name().key())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public <T extends Statement> Stream<T> only(Class<T> kind) {
    return statements.stream().filter(kind::isInstance).map(kind::cast);
  }

  /** The row, with its unknowns named as the whole network names them. */
  WrittenRow qualify(WrittenRow row) {
    if (isHome()) {
      return row;
    }
    List<WrittenCell> cells =
        row.cells().stream()
            .map(
                cell ->
                    cell instanceof WrittenCell.Unknown unknown
                        ? new WrittenCell.Unknown(PeerUnknowns.qualified(unknown.name(), peer, 0))
                        : cell)
            .toList();
    return new WrittenRow(row.relation(), cells, row.place());
  }
}
