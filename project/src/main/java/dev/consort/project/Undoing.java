package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.catalog.StoredTables;
import dev.consort.project.curation.RecordedDecisions;
import dev.consort.project.exchange.HeldPeers;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.history.Revisions;
import dev.consort.project.history.Timeline;
import dev.consort.project.history.Trail;
import dev.consort.project.history.Trails;
import dev.consort.project.sync.Compiler;
import dev.consort.project.sync.KeptChanges;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.RetypedChange;
import dev.consort.project.sync.Rewinding;
import dev.consort.project.sync.Update;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes back what one version did, as a new version. {@link ProjectHistory#undo} describes it. */
final class Undoing {
  private static final String COMMAND = "undo ";

  private final Store store;
  private final Curator curator;
  private final WriteOptions options;
  private final boolean commits;

  /**
   * What a version did, by what it takes to reverse it.
   *
   * @param kept the kept sources whose rows it changed, and what became of them
   * @param files those that only their user can restore
   */
  private record Deeds(
      long version,
      List<KeptSince> kept,
      List<Decision> reversals,
      List<Revision.Taken> publications,
      Set<String> files,
      List<String> lost) {}

  /**
   * A kept source as it was declared, and the name that it had last.
   *
   * @param keepsTable whether it has since kept its columns' types, and so its table
   */
  private record KeptSince(Relation then, String name, boolean keepsTable) {}

  Undoing(Store store, Curator curator, WriteOptions options, boolean commits) {
    this.store = store;
    this.curator = curator;
    this.options = options;
    this.commits = commits;
  }

  UndoReport undo(String at) {
    store.expectWrite();
    try (Store.Turn unused = store.takeTurn()) {
      Deeds deeds =
          store.reading(catalog -> deeds(catalog, new Timeline(catalog.requireSynced()).find(at)));
      String command = COMMAND + deeds.version();
      List<String> held = List.of();
      Report report;
      if (!deeds.publications().isEmpty()) {
        held = deeds.publications().stream().map(Revision.Taken::peer).toList();
        report = write(command, write -> unpull(write.catalog(), deeds));
      } else if (!deeds.reversals().isEmpty()) {
        // An acceptance that comes back must not withdraw a later one with the same key.
        Curator careful =
            curator.replacingOnly(deeds.reversals().stream().map(Decision::row).toList());
        report =
            commits
                ? careful.decide(command, deeds.reversals(), options)
                : careful.preview(deeds.reversals(), options, (tried, snapshot) -> tried.report());
      } else if (!deeds.kept().isEmpty()) {
        report = write(command, write -> takeBackRows(write, deeds));
      } else {
        throw nothingToUndo(deeds);
      }
      return new UndoReport(report, deeds.version(), held, List.copyOf(deeds.files()));
    }
  }

  private Deeds deeds(Catalog catalog, long version) {
    if (version == 1) {
      throw refusal("version 1 is the first, so there is nothing to go back to").exception();
    }
    Timeline timeline = new Timeline(catalog);
    timeline.require(version - 1);
    undoer(catalog.log(), version)
        .ifPresent(
            later -> {
              throw refusal("version " + later + " has already undone version " + version)
                  .exception();
            });
    Timeline.Way since = timeline.back(version, timeline.latest(), ProgramContext.of(catalog));
    ProgramContext after = since.context();
    Timeline.Way way = timeline.back(version - 1, version, after);
    ProgramContext before = way.context();
    Revision revision = Revisions.between(before, after);
    Program earlier = program(before, catalog);
    Set<String> files = editedFiles(before, after);
    List<KeptSince> kept = new ArrayList<>();
    List<String> lost = new ArrayList<>();
    for (Trail trail : way.trails().all()) {
      Relation source = earlier.relation(trail.source()).orElse(null);
      SourceFeed feed = source == null || trail.isEmpty() ? null : earlier.feed(source);
      if (feed instanceof SourceFeed.Kept
          && (trail.heir().isEmpty() || !revision.definitions().isEmpty())) {
        lost.add(trail.source());
      } else if (source != null && feed instanceof SourceFeed.Kept) {
        Optional<Trail> later = since.trails().of(trail.heir());
        kept.add(
            new KeptSince(
                source,
                later.map(Trail::lastKey).orElse(trail.heir()),
                later.filter(each -> each.heir().isEmpty()).isEmpty()));
      } else if (feed instanceof SourceFeed.External from && !trail.heir().isEmpty()) {
        files.add((from.kind() == SourceFeed.Kind.TABLE ? "the table " : "") + from.location());
      }
    }
    // A publication also goes when an edit removes its peer, and only that file can bring it back.
    List<String> peers = catalog.program().governance().network().peers();
    List<Revision.Taken> publications =
        revision.publications().stream().allMatch(each -> each.after() == 0)
                && !revision.definitions().isEmpty()
            ? List.of()
            : revision.publications();
    if (!publications.isEmpty()
        && publications.stream().noneMatch(each -> peers.contains(each.peer()))) {
      throw refusal("the project no longer reads the peers that version " + version + " pulled")
          .exception();
    }
    List<Decision> reversals = List.of();
    if (publications.isEmpty()
        && !revision.decisions().isEmpty()
        && revision.definitions().isEmpty()) {
      reversals =
          reversals(
              version,
              decisions(before, earlier),
              decisions(after, program(after, catalog)),
              catalog);
      files.remove(RecordedDecision.FILE);
    }
    return new Deeds(version, kept, reversals, publications, files, lost);
  }

  /** Forgets what a version decided, and decides again what it withdrew. */
  private static List<Decision> reversals(
      long version, Map<String, Decision> before, Map<String, Decision> after, Catalog catalog) {
    Map<String, Decision> now = decisions(ProgramContext.of(catalog), catalog.program());
    List<Decision> forgotten = new ArrayList<>();
    List<Decision> remade = new ArrayList<>();
    for (String row :
        Stream.concat(before.keySet().stream(), after.keySet().stream()).distinct().toList()) {
      Decision earlier = before.get(row);
      if (Objects.equals(earlier, after.get(row))) {
        continue;
      }
      if (!Objects.equals(now.get(row), after.get(row))) {
        throw refusal("the decision on " + row + " has changed since version " + version)
            .withHelp("undo the later version first, or use `accept`, `reject` or `forget`")
            .exception();
      }
      (earlier == null ? forgotten : remade).add(earlier == null ? Decision.forget(row) : earlier);
    }
    return Stream.concat(forgotten.stream(), remade.stream()).toList();
  }

  /** Those that commands can change, by row. */
  private static Map<String, Decision> decisions(ProgramContext context, Program program) {
    Map<String, Decision> decisions = new LinkedHashMap<>();
    List<ProgramFile> written =
        context.files().stream().filter(file -> file.path().equals(RecordedDecision.FILE)).toList();
    RecordedDecisions.in(written, program).forEach(each -> decisions.put(each.row(), each.again()));
    return decisions;
  }

  private Update takeBackRows(Store.OpenWrite write, Deeds deeds) {
    KeptChanges changes = new KeptChanges(write.updates().begin(write.catalog(), options));
    store.reading(
        catalog -> {
          Trails trails = new Timeline(catalog).trails(deeds.version() - 1, deeds.version());
          for (KeptSince source : deeds.kept()) {
            Trail trail = trails.of(source.then().node()).orElseThrow();
            BiConsumer<List<@Nullable Object>, Long> reverse =
                (row, weight) ->
                    changes.add(new Change(source.name(), -weight, row, Place.NOWHERE));
            if (source.keepsTable()) {
              trail.read(reverse);
            } else {
              readRetyped(catalog, source, trail, deeds.version(), reverse);
            }
          }
          return true;
        });
    try {
      return changes.derive();
    } catch (ConsortException refused) {
      Problem cause = refused.problems().get(0);
      throw cause.code() != Problem.Code.NO_SUCH_ROW
          ? refused
          : cause
              .at(Place.NOWHERE)
              .withNote("version " + deeds.version() + " added it, and a later one has deleted it")
              .exception();
    }
  }

  private static void readRetyped(
      Catalog catalog,
      KeptSince source,
      Trail trail,
      long version,
      BiConsumer<List<@Nullable Object>, Long> rows) {
    String name = "`" + source.then().name() + "`";
    Program program = catalog.program();
    Relation now =
        program
            .relation(source.name())
            .filter(relation -> program.feed(relation) instanceof SourceFeed.Kept)
            .orElseThrow(
                () ->
                    refusal(
                            name
                                + " has been removed or renamed, or is not kept, since version "
                                + version)
                        .exception());
    RetypedChange change = new RetypedChange(source.then(), now);
    String misfit = "the rows of version " + version + " no longer fit " + name + ": ";
    change
        .loss()
        .ifPresent(
            loss -> {
              throw refusal(name + " has been edited since version " + version + ", and " + loss)
                  .exception();
            });
    try {
      change.read(trail.change(1), catalog.transaction(), rows);
    } catch (ConsortException failure) {
      Problem cause = failure.problems().get(0);
      throw cause.category() != Problem.Category.EVALUATION
          ? failure
          : refusal(misfit + cause.message())
              .withHelp(
                  "`consort diff " + source.then().name() + " --to " + version + "` has those rows")
              .exception();
    }
  }

  /** The rows come from the history, so a damaged exchange does not stand in the way. */
  private Update unpull(Catalog catalog, Deeds deeds) {
    Timeline timeline = new Timeline(catalog);
    Timeline.Way way =
        timeline.back(deeds.version() - 1, timeline.latest(), ProgramContext.of(catalog));
    Map<String, Pulled> earlier = way.context().pulled();
    Map<String, Pulled> pulled = new TreeMap<>(catalog.pulled());
    for (Revision.Taken taken : deeds.publications()) {
      Pulled inUse = pulled.remove(taken.peer());
      if ((inUse == null ? 0 : inUse.number()) != taken.after()) {
        throw refusal(
                "another publication of "
                    + taken.peer()
                    + " has been pulled since version "
                    + deeds.version())
            .withHelp(
                "undo the later pull first, or run `consort pull --at "
                    + taken.peer()
                    + "="
                    + taken.before()
                    + "`")
            .exception();
      }
      Optional.ofNullable(earlier.get(taken.peer()))
          .ifPresent(old -> pulled.put(taken.peer(), old));
      HeldPeers.hold(catalog, taken.peer());
    }
    Set<String> peers =
        deeds.publications().stream().map(Revision.Taken::peer).collect(Collectors.toSet());
    way.trails().keepOnly(source -> peers.contains(Relation.peerOf(source)));
    return Rewinding.run(
        catalog,
        ProgramText.stored(catalog).withPeers(pulled),
        way.trails(),
        Map.of(),
        StoredTables.of(catalog),
        options);
  }

  private Report write(
      String command, java.util.function.Function<Store.OpenWrite, Update> stages) {
    return store.attempting(
        () -> {
          try (Store.OpenWrite write = store.begin()) {
            Update update = stages.apply(write);
            return commits ? write.commit(command, update) : update.report(0);
          }
        });
  }

  /** The later version that undid one, unless that has been undone in turn. */
  private static Optional<Long> undoer(List<Version> log, long version) {
    return log.stream()
        .filter(entry -> entry.command().equals(COMMAND + version))
        .map(Version::number)
        .filter(later -> undoer(log, later).isEmpty())
        .findFirst();
  }

  private static Program program(ProgramContext context, Catalog catalog) {
    ProgramText text = ProgramText.of(context);
    return text.digest().equals(ProgramText.stored(catalog).digest())
        ? catalog.program()
        : Compiler.compile(text).program();
  }

  private static Set<String> editedFiles(ProgramContext before, ProgramContext after) {
    List<ProgramFile> old = before.files();
    List<ProgramFile> now = after.files();
    return Stream.concat(old.stream(), now.stream())
        .filter(file -> !old.contains(file) || !now.contains(file))
        .map(ProgramFile::path)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static ConsortException nothingToUndo(Deeds deeds) {
    if (deeds.files().isEmpty()) {
      return refusal("version " + deeds.version() + " changed no kept row, decision or publication")
          .exception();
    }
    String earlier = String.valueOf(deeds.version() - 1);
    String files = String.join(", ", deeds.files());
    Problem problem =
        refusal(
                "version "
                    + deeds.version()
                    + " came from changes to "
                    + files
                    + ", which only you can take back")
            .withHelp(
                "restore "
                    + files
                    + " as of version "
                    + earlier
                    + ", and run `consort sync`; `consort export DIR --at "
                    + earlier
                    + "` saves that version's program and rows");
    for (String source : deeds.lost()) {
      problem =
          problem.withNote(
              "`consort show " + source + " --at " + earlier + "` has the kept rows that it had");
    }
    return problem.exception();
  }

  private static Problem refusal(String message) {
    return Problem.of(Problem.Category.INPUT, "cannot undo: " + message);
  }
}
