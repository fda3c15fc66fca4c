package dev.consort.rules.equality;

import dev.consort.algebra.program.Relation;
import dev.consort.rules.checking.Policies;
import dev.consort.rules.checking.WrittenCell;
import dev.consort.rules.checking.WrittenRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A program's policies, with those of each relation repeated for its copies in the evidence. */
final class CopiedPolicies {
  private final Policies written;
  private final boolean hasPeers;
  private final List<Policies.Distrust> distrusts;
  private final List<WrittenRow> accepted;
  private final List<WrittenRow> rejected;
  private final Set<String> filtered = new HashSet<>();

  CopiedPolicies(Policies written, boolean hasPeers) {
    this.hasPeers = hasPeers;
    this.written = written;
    distrusts = new ArrayList<>(written.distrusts());
    accepted = new ArrayList<>(written.accepted());
    rejected = new ArrayList<>(written.rejected());
    distrusts.forEach(each -> filtered.add(each.relation().node()));
    Stream.concat(accepted.stream(), rejected.stream())
        .forEach(row -> filtered.add(row.relation().node()));
  }

  /** Whether a decision or a distrust names this node. */
  boolean filter(String node) {
    return filtered.contains(node);
  }

  /** The relations that have those, or a key. */
  Set<String> governed() {
    return Stream.concat(filtered.stream(), written.keyed().stream()).collect(Collectors.toSet());
  }

  /** Whether it can matter by which of a rule's pairs two unknowns come to be equal. */
  boolean tellPairsApart(String rule) {
    return !written.distrusts().isEmpty()
        || !written.shunned().isEmpty()
        || (!written.keys().isEmpty() && (hasPeers || !written.providers().isEmpty()))
        || written.rejected().stream().anyMatch(row -> row.relation().node().equals(rule));
  }

  void copy(String node, Relation copy) {
    copyDistrusts(node, copy);
    copyAcceptances(node, copy);
    rejected.addAll(rowsFor(copy, node, written.rejected()));
  }

  /** Leaves out the rejections that name an unknown, which were of rows as they are written. */
  void copyBarsOnValues(String node, Relation copy) {
    copyDistrusts(node, copy);
    rowsFor(copy, node, written.rejected()).stream()
        .filter(row -> row.cells().stream().noneMatch(WrittenCell.Unknown.class::isInstance))
        .forEach(rejected::add);
  }

  private void copyDistrusts(String node, Relation copy) {
    written.distrusts().stream()
        .filter(each -> each.relation().node().equals(node))
        .forEach(
            each -> distrusts.add(new Policies.Distrust(copy, each.ground(), each.matching())));
  }

  /** Whether a row of this node is accepted. */
  boolean accept(String node) {
    return written.withAccepts().contains(node);
  }

  void copyAcceptances(String node, Relation copy) {
    accepted.addAll(rowsFor(copy, node, written.accepted()));
  }

  Policies all() {
    return new Policies(
        written.self(),
        written.providers(),
        distrusts,
        written.shunned(),
        accepted,
        rejected,
        written.keys(),
        written.preferred(),
        written.preferredFor());
  }

  private static List<WrittenRow> rowsFor(Relation copy, String node, List<WrittenRow> rows) {
    return rows.stream()
        .filter(row -> row.relation().node().equals(node))
        .map(row -> new WrittenRow(copy, row.cells(), row.place()))
        .toList();
  }
}
