package dev.consort.rules.checking;

import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Relation;
import dev.consort.rules.syntax.Name;
import dev.consort.rules.syntax.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The peers and labels that policies may name. A typo must never mean "trust everything". */
final class KnownGrounds {
  private final Map<String, String> providers = new TreeMap<>();
  private final Set<String> peers = new TreeSet<>();
  private final Set<String> labels = new TreeSet<>();
  private final List<Problem> problems;

  KnownGrounds(String self, List<Author> authors, List<Problem> problems) {
    this.problems = problems;
    peers.add(self);
    authors.forEach(this::note);
  }

  /** By source, the peer that its {@code by} names. */
  Map<String, String> providers() {
    return providers;
  }

  /** A publication's peers were checked where it was written, and may not be known here. */
  boolean checkPeer(Name peer, Author author) {
    boolean isKnown = peers.contains(peer.key()) || !author.isHome();
    if (!isKnown) {
      String help = "name a source's peer with `by " + peer + "`";
      refuse("unknown peer `" + peer + "`", peer, peers, help);
    }
    return isKnown;
  }

  /** A publication may name a rule of a peer that its readers do not reach: no row rests on it. */
  void checkLabel(Name label, Schema schema) {
    String peer = Relation.peerOf(label.key());
    boolean isUnreached =
        !peer.isEmpty()
            && !schema.hasPublished(peer)
            && (peers.contains(peer) || !schema.author().isHome());
    if (!isUnreached && !labels.contains(schema.author().qualify(label.key()))) {
      String help = "a rule's label is written before it, as in `[m4]`";
      refuse("no rule has the label `" + label + "`", label, labels, help);
    }
  }

  private void note(Author author) {
    peers.addAll(author.peers());
    for (Statement statement : author.statements()) {
      if (statement instanceof Statement.Declaration declaration && declaration.peer() != null) {
        providers.put(author.qualify(declaration.name().key()), declaration.peer().key());
        peers.add(declaration.peer().key());
      } else if (statement instanceof Statement.Clause clause && clause.label() != null) {
        labels.add(author.qualify(clause.label().key()));
      }
    }
  }

  private void refuse(String message, Name name, Set<String> known, String help) {
    problems.add(
        Problem.of(Problem.Category.NAME, message)
            .at(name.place())
            .withHelp(Spelling.didYouMean(name.text(), known, help)));
  }
}
