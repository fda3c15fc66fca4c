package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.exchange.Arrivals;
import dev.consort.project.exchange.Exchange;
import dev.consort.project.exchange.Publisher;
import dev.consort.project.exchange.Workspace;
import dev.consort.project.folder.Settings;
import dev.consort.project.sync.Compiler;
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
   */
  public record Status(String peer, long inUse, long latest) {}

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
    return loading.load(
        "pull",
        options,
        (updates, catalog, sources) -> pulling(updates, catalog, sources, held, options));
  }

  /** Runs {@link #pull} and undoes it, as {@link Project#rehearse} does. */
  public void rehearsePull(
      Set<String> held, WriteOptions options, BiConsumer<Plan, Snapshot> inspection) {
    loading.rehearse(
        (updates, catalog, sources) -> pulling(updates, catalog, sources, held, options),
        statement -> {},
        inspection);
  }

  /** The peers of the program as last synced. */
  public List<Status> list() {
    return store.reading(
        catalog -> {
          Map<String, Pulled> pulled = catalog.requireSynced().pulled();
          List<String> peers = catalog.program().governance().network().peers();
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
                                  exchange.latest(peer)))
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

  private Update pulling(
      WriteStages updates,
      Catalog catalog,
      SourceAccess sources,
      Set<String> held,
      WriteOptions options) {
    ProgramText text = loading.textToSync(catalog, options);
    Set<String> heldNames =
        held.stream().map(Relation::nodeOf).collect(Collectors.toCollection(TreeSet::new));
    return withExchange(
        (exchange, workspace) -> {
          Arrivals arrivals =
              new Arrivals(
                  exchange,
                  workspace,
                  Compiler.ruleFiles(text.files()),
                  catalog.pulled(),
                  heldNames);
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
