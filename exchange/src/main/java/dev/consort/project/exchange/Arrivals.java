package dev.consort.project.exchange;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.catalog.Pulled;
import dev.consort.rules.Rules;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The latest publication of each peer that a project reads, and of each that those read. */
public final class Arrivals {
  private static final int MOST_PEERS = 500;

  /** Programs seldom change between pulls, and parsing them costs more than a small pull's rows. */
  private static final Cache<List<ProgramFile>, List<String>> PEERS_NAMED =
      CacheBuilder.newBuilder()
          .maximumWeight(1 << 22)
          .<List<ProgramFile>, List<String>>weigher(
              (files, peers) -> 100 + files.stream().mapToInt(file -> file.text().length()).sum())
          .build();

  private final Map<String, Pulled> before;
  private final Map<String, Pulled> after = new TreeMap<>();
  private final Map<String, PeerHistory> histories = new TreeMap<>();

  /**
   * Fetches the programs. Rows are left in the exchange until they are read.
   *
   * @param held the peers to leave as they were
   */
  public Arrivals(
      Exchange exchange,
      Workspace workspace,
      List<ProgramFile> ruleFiles,
      Map<String, Pulled> before,
      Set<String> held) {
    this.before = before;
    Set<String> reached = new TreeSet<>(peersNamed(ruleFiles));
    Deque<String> pending = new ArrayDeque<>(reached);
    while (!pending.isEmpty()) {
      if (reached.size() > MOST_PEERS) {
        throw Problem.of(
                Problem.Category.LIMIT,
                "this project reads more than " + MOST_PEERS + " peers, directly or through others")
            .exception();
      }
      String peer = pending.remove();
      Pulled pulled =
          held.contains(peer)
              ? before.get(peer)
              : latest(peer, new PeerHistory(exchange, peer, workspace));
      if (pulled != null) {
        after.put(peer, pulled);
        peersNamed(List.of(pulled.file())).stream().filter(reached::add).forEach(pending::add);
      }
    }
    for (String peer : held) {
      if (!reached.contains(peer)) {
        throw Problem.of(
                Problem.Category.NAME,
                "cannot hold `" + peer + "`: this project does not read that peer")
            .withHelp(Spelling.didYouMean(peer, reached))
            .exception();
      }
    }
  }

  private static List<String> peersNamed(List<ProgramFile> files) {
    return PEERS_NAMED.asMap().computeIfAbsent(files, Rules::peersNamed);
  }

  /** What the project will have pulled, by peer. */
  public Map<String, Pulled> pulled() {
    return after;
  }

  /** The peers that have published something new. */
  public Map<String, PeerHistory> news() {
    return histories;
  }

  /** The publication of this peer that the project had, or 0. */
  public long numberBefore(String peer) {
    Pulled pulled = before.get(peer);
    return pulled == null ? 0 : pulled.number();
  }

  private @Nullable Pulled latest(String peer, PeerHistory history) {
    Pulled known = before.get(peer);
    if (known != null && !history.holds(known.number(), known.digest())) {
      throw Problem.of(
              Problem.Category.INPUT,
              peer
                  + "'s publication "
                  + known.number()
                  + ", which this project has pulled, is missing from the exchange or has been replaced")
          .coded(Problem.Code.BAD_PUBLICATION)
          .withHelp(
              "check `exchange`, restore the publication, or go on without it: `consort pull --hold "
                  + peer
                  + "`")
          .exception();
    }
    if (history.latest() == numberBefore(peer)) {
      return known;
    }
    histories.put(peer, history);
    long latest = history.latest();
    // To fetch a program is to check every manifest back to the one that brought it.
    return known != null && history.manifest(latest).programIn() <= known.number()
        ? new Pulled(peer, latest, history.digest(latest), known.programFrom(), known.program())
        : new Pulled(peer, latest, history.digest(latest), latest, history.program());
  }
}
