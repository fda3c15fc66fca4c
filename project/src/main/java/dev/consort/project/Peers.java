package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.exchange.Arrivals;
import dev.consort.project.exchange.Exchange;
import dev.consort.project.exchange.HeldPeers;
import dev.consort.project.exchange.Publisher;
import dev.consort.project.exchange.Workspace;
import dev.consort.project.folder.Settings;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.PastVersion;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.SourceAccess;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.WriteStages;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A project's dealings with its exchange. */
public final class Peers {
  /** Ways to publish. */
  public enum PublishOption {
    /** Add all rows of each source that has changed, so that latecomers need replay nothing. */
    SNAPSHOT,
    /** Carry on after publications under this name that the project has no record of. */
    ADOPT
  }

  /**
   * A peer that the project reads, directly or through others. Publications count from 1.
   *
   * @param inUse the publication last pulled, or 0
   * @param latest the last in the exchange, or 0
   * @param isHeld whether pulls leave it as it is, since one was undone
   */
  public record Status(String peer, long inUse, long latest, boolean isHeld) {
    public Status(String peer, long inUse, long latest) {
      this(peer, inUse, latest, false);
    }
  }

  /**
   * What a pull is to do about some peers, in place of taking their latest publications.
   *
   * @param held to leave as they are, this once
   * @param chosen the publications to take, earlier or later than those in use
   * @param released to hold no longer, after an undone pull
   */
  public record Choice(Set<String> held, Map<String, Long> chosen, Set<String> released) {
    public Choice {
      held = nodes(held);
      released = nodes(released);
      Map<String, Long> byNode = new TreeMap<>();
      chosen.forEach(
          (peer, number) -> {
            if (number < 0) {
              throw Problem.of(Problem.Category.INPUT, peer + " has no publication " + number)
                  .exception();
            }
            byNode.put(Relation.nodeOf(peer), number);
          });
      chosen = byNode;
    }

    public static Choice holding(Set<String> peers) {
      return new Choice(peers, Map.of(), Set.of());
    }

    private static Set<String> nodes(Set<String> peers) {
      return peers.stream().map(Relation::nodeOf).collect(Collectors.toCollection(TreeSet::new));
    }
  }

  private final SourceCommands loading;
  private final Store store;
  private final Path folder;
  private final Settings settings;

  Peers(SourceCommands loading, Store store, Path folder, Settings settings) {
    this.loading = loading;
    this.store = store;
    this.folder = folder;
    this.settings = settings;
  }

  /** Publishes what has changed in all that is shared, as last synced. */
  public Publication publish(PublishOption... options) {
    return store.writing(
        catalog ->
            withPublisher(
                catalog,
                options,
                publisher -> {
                  publisher.publish();
                  return publisher.publication();
                }));
  }

  /** What {@link #publish} would do. {@code changes} is given every row that would leave. */
  public Publication planPublish(BiConsumer<Relation, Change> changes, PublishOption... options) {
    return store.reading(
        catalog ->
            withPublisher(
                catalog,
                options,
                publisher -> {
                  publisher.changes(changes);
                  return publisher.publication();
                }));
  }

  /**
   * Fetches what is new from every peer that the project reads, and syncs, as one version.
   *
   * @param held the peers to leave as they are
   */
  public Report pull(Set<String> held, WriteOptions options) {
    return pull(Choice.holding(held), options);
  }

  public Report pull(Choice choice, WriteOptions options) {
    return loading.load(
        "pull",
        options,
        (updates, catalog, sources) -> pulling(updates, catalog, sources, choice, options));
  }

  /** Runs {@link #pull} and undoes it, as {@link Project#rehearse} does. */
  public void rehearsePull(
      Set<String> held, WriteOptions options, BiConsumer<Plan, Snapshot> inspection) {
    rehearsePull(Choice.holding(held), options, inspection);
  }

  public void rehearsePull(
      Choice choice, WriteOptions options, BiConsumer<Plan, Snapshot> inspection) {
    loading.rehearse(
        (updates, catalog, sources) -> pulling(updates, catalog, sources, choice, options),
        statement -> {},
        inspection);
  }

  /** The peers of the program as last synced. */
  public List<Status> list() {
    return store.reading(
        catalog -> {
          Map<String, Pulled> pulled = catalog.requireSynced().pulled();
          List<String> peers = catalog.program().governance().network().peers();
          Set<String> held = HeldPeers.of(catalog);
          if (peers.isEmpty()) {
            return List.of();
          }
          return withExchange(
              (exchange, workspace) ->
                  peers.stream()
                      .map(
                          peer ->
                              new Status(
                                  peer,
                                  Optional.ofNullable(pulled.get(peer))
                                      .map(Pulled::number)
                                      .orElse(0L),
                                  exchange.latest(peer),
                                  held.contains(peer)))
                      .toList());
        });
  }

  /** The other projects of which no publication is in use, so that their relations are empty. */
  public List<String> unpulled() {
    return store.reading(
        catalog ->
            catalog.program().governance().network().peers().stream()
                .filter(peer -> !peer.equals(catalog.program().governance().self()))
                .filter(peer -> !catalog.pulled().containsKey(peer))
                .toList());
  }

  /** The peers that pulls leave as they are, since one was undone. */
  public Set<String> held() {
    return store.reading(HeldPeers::of);
  }

  /**
   * Takes in {@code PEER=N} and the publications that it was derived from, and gives the caveats.
   */
  List<String> seeAsPublished(String at, PastVersion past) {
    String[] parts = at.split("=", 2);
    String peer = Relation.nodeOf(parts[0].strip());
    Catalog catalog = past.catalog();
    List<String> read = catalog.program().governance().network().peers();
    if (!parts[1].strip().matches("0*[1-9]\\d{0,17}")) {
      throw Problem.of(Problem.Category.INPUT, "`" + at + "` names no publication")
          .withHelp("write a peer and a number from 1, as in museum=3")
          .exception();
    }
    if (!read.contains(peer)) {
      throw Problem.of(Problem.Category.NAME, "this project does not read the peer `" + peer + "`")
          .withHelp(Spelling.didYouMean(peer, read))
          .exception();
    }
    long number = Long.parseLong(parts[1].strip());
    return withExchange(
        (exchange, workspace) -> {
          Optional<Map<String, Long>> inputs =
              Arrivals.derivedFrom(exchange, workspace, peer, number);
          Map<String, Long> chosen = new TreeMap<>(inputs.orElse(Map.of()));
          if (inputs.isPresent()) {
            Arrivals.peersReadBy(exchange, workspace, peer, number, inputs.get())
                .forEach(unpulled -> chosen.putIfAbsent(unpulled, 0L));
          }
          chosen.put(peer, number);
          Arrivals arrivals =
              new Arrivals(
                  exchange,
                  workspace,
                  Compiler.ruleFiles(catalog.files()),
                  catalog.pulled(),
                  Set.copyOf(read),
                  chosen);
          past.takeIn(arrivals.pulled(), arrivals.news(), arrivals::numberBefore);
          return inputs.isPresent()
              ? List.of()
              : List.of(
                  peer
                      + "'s publication "
                      + number
                      + " does not record what it was derived from, so it is read over the publications in use");
        });
  }

  private Update pulling(
      WriteStages updates,
      Catalog catalog,
      SourceAccess sources,
      Choice choice,
      WriteOptions options) {
    ProgramText text = loading.textToSync(catalog, options);
    Set<String> held = new TreeSet<>(HeldPeers.of(catalog));
    held.removeAll(choice.released());
    held.addAll(choice.held());
    choice.released().forEach(peer -> HeldPeers.release(catalog, peer));
    return withExchange(
        (exchange, workspace) -> {
          Arrivals arrivals =
              new Arrivals(
                  exchange,
                  workspace,
                  Compiler.ruleFiles(text.files()),
                  catalog.pulled(),
                  held,
                  choice.chosen());
          arrivals.requireRead(choice.held(), "hold");
          arrivals.requireRead(choice.chosen().keySet(), "pull");
          arrivals.requireRead(choice.released(), "release");
          try {
            Update update = updates.begin(catalog, text.withPeers(arrivals.pulled()), options);
            return WriteStages.pull(update, sources, arrivals.news(), arrivals::numberBefore);
          } catch (ConsortException refused) {
            throw blamed(refused, arrivals);
          }
        });
  }

  /** Names the new publications behind a fault: those that it lies in or is about, or else all. */
  private static ConsortException blamed(ConsortException refused, Arrivals arrivals) {
    if (arrivals.news().isEmpty()) {
      return refused;
    }
    List<Pulled> news = arrivals.news().keySet().stream().map(arrivals.pulled()::get).toList();
    return new ConsortException(
        refused.problems().stream().map(problem -> blamed(problem, news)).toList(), refused);
  }

  private static Problem blamed(Problem problem, List<Pulled> news) {
    if (problem.code() == Problem.Code.BAD_PUBLICATION) {
      return problem;
    }
    List<String> files =
        Stream.concat(Stream.of(problem.place()), problem.notes().stream().map(Problem.Note::place))
            .map(Place::file)
            .toList();
    String peer = Relation.peerOf(Relation.nodeOf(problem.relation()));
    List<Pulled> named =
        news.stream()
            .filter(each -> each.peer().equals(peer) || files.contains(each.file().path()))
            .toList();
    boolean isAboutFiles =
        Set.of(Problem.Category.INPUT, Problem.Category.SYNTAX, Problem.Category.DATABASE)
            .contains(problem.category());
    Problem told = problem;
    for (Pulled each : named.isEmpty() && !isAboutFiles ? news : named) {
      told =
          told.withNote(
              each.peer()
                  + "'s publication "
                  + each.number()
                  + " is new; `consort pull --hold "
                  + each.peer()
                  + "` goes on without it");
    }
    return told;
  }

  private Publication withPublisher(
      Catalog catalog, PublishOption[] options, Function<Publisher, Publication> work) {
    if (!loading
        .textToSync(catalog.requireSynced(), WriteOptions.DEFAULT)
        .digest()
        .equals(catalog.state().programDigest())) {
      throw Problem.of(
              Problem.Category.INPUT,
              "the program has been edited since it was last synced, so what it shares may have changed")
          .withHelp("run `consort sync` first")
          .exception();
    }
    List<PublishOption> chosen = Arrays.asList(options);
    return withExchange(
        (exchange, workspace) ->
            work.apply(
                new Publisher(
                    catalog,
                    exchange,
                    workspace,
                    folder,
                    chosen.contains(PublishOption.ADOPT),
                    chosen.contains(PublishOption.SNAPSHOT))));
  }

  private <T> T withExchange(BiFunction<Exchange, Workspace, T> work) {
    try (Exchange exchange = Exchange.open(folder, settings);
        Workspace workspace = Workspace.temporary()) {
      return work.apply(exchange, workspace);
    } catch (UncheckedIOException e) {
      throw new ConsortException(
          List.of(Problem.of(Problem.Category.INPUT, "cannot use the exchange: " + e.getCause())),
          e);
    }
  }
}
