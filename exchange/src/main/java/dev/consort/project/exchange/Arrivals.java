package dev.consort.project.exchange;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.project.catalog.Pulled;
import dev.consort.rules.Rules;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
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
  private final Set<String> reached = new TreeSet<>();
  private final Map<String, Pulled> after = new TreeMap<>();
  private final Map<String, PeerHistory> histories = new TreeMap<>();

  /**
   * Fetches the programs. Rows are left in the exchange until they are read.
   *
   * @param held the peers to leave as they were
   * @param chosen the publications to take in place of the latest, by peer. With 0 none is in use
   */
  public Arrivals(
      Exchange exchange,
      Workspace workspace,
      List<ProgramFile> ruleFiles,
      Map<String, Pulled> before,
      Set<String> held,
      Map<String, Long> chosen) {
    this.before = before;
    reached.addAll(peersNamed(ruleFiles));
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
          held.contains(peer) && !chosen.containsKey(peer)
              ? before.get(peer)
              : arriving(peer, new PeerHistory(exchange, peer, workspace), chosen.get(peer));
      if (pulled != null) {
        after.put(peer, pulled);
        peersNamed(List.of(pulled.file())).stream().filter(reached::add).forEach(pending::add);
      }
    }
  }

  /** Refuses a user's word on a peer that was not reached, as a misspelt one is not. */
  public void requireRead(Collection<String> peers, String verb) {
    for (String peer : peers) {
      if (!reached.contains(peer)) {
        throw Problem.of(
                Problem.Category.NAME,
                "cannot " + verb + " `" + peer + "`: this project does not read that peer")
            .withHelp(Spelling.didYouMean(peer, reached))
            .exception();
      }
    }
  }

  /**
   * The publications that one was derived from, by peer, unless its release did not record them.
   */
  public static Optional<Map<String, Long>> derivedFrom(
      Exchange exchange, Workspace workspace, String peer, long number) {
    PeerHistory history = new PeerHistory(exchange, peer, workspace).upTo(number);
    List<Manifest.Input> inputs = history.manifest(number).derivedFrom();
    if (inputs == null) {
      return Optional.empty();
    }
    if (inputs.size() > MOST_PEERS) {
      throw history.damaged(number, "it names more than " + MOST_PEERS + " peers");
    }
    Map<String, Long> numbers = new TreeMap<>();
    for (Manifest.Input input : inputs) {
      // The name becomes part of a path, and anyone may have written it.
      if (!input.peer().matches("[\\p{L}_][\\p{L}\\p{N}_]*") || input.number() < 1) {
        throw history.damaged(number, "its manifest names a publication that cannot exist");
      }
      PeerHistory theirs = new PeerHistory(exchange, input.peer(), workspace);
      if (input.number() > theirs.latest()
          || !theirs.upTo(input.number()).digest(input.number()).equals(input.manifest())) {
        throw history.damaged(
            number,
            "it was derived from "
                + input.peer()
                + "'s publication "
                + input.number()
                + ", which is missing or has been replaced");
      }
      numbers.put(input.peer(), input.number());
    }
    return Optional.of(numbers);
  }

  /** The peers that a publication and its inputs name. Its author may not have pulled them all. */
  public static Set<String> peersReadBy(
      Exchange exchange, Workspace workspace, String peer, long number, Map<String, Long> inputs) {
    Set<String> named = new TreeSet<>();
    BiConsumer<String, Long> adding =
        (author, its) -> {
          String program = new PeerHistory(exchange, author, workspace).upTo(its).program();
          named.addAll(peersNamed(List.of(new Pulled(author, its, "", its, program).file())));
        };
    inputs.forEach(adding);
    adding.accept(peer, number);
    return named;
  }

  static List<String> peersNamed(List<ProgramFile> files) {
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

  private @Nullable Pulled arriving(String peer, PeerHistory whole, @Nullable Long chosen) {
    Pulled known = before.get(peer);
    if (known != null && !whole.holds(known.number(), known.digest())) {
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
    PeerHistory history = chosen == null ? whole : whole.upTo(chosen);
    if (history.latest() == numberBefore(peer)) {
      return known;
    }
    if (history.latest() == 0) {
      return null;
    }
    histories.put(peer, history);
    long latest = history.latest();
    // To fetch a program is to check every manifest back to the one that brought it.
    return known != null
            && latest > known.number()
            && history.manifest(latest).programIn() <= known.number()
        ? new Pulled(peer, latest, history.digest(latest), known.programFrom(), known.program())
        : new Pulled(peer, latest, history.digest(latest), latest, history.program());
  }
}
