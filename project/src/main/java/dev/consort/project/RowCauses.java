package dev.consort.project;

import dev.consort.algebra.Node;
import dev.consort.algebra.NodeRole;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Pulled;
import dev.consort.project.history.ProgramContext;
import dev.consort.project.history.Revisions;
import dev.consort.project.history.Trail;
import dev.consort.project.provenance.Explanation;
import dev.consort.project.provenance.Fact;
import dev.consort.project.provenance.Provenance;
import dev.consort.project.sync.PastVersion;
import dev.consort.project.sync.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what one version did to make a row come or go. The sure causes are the source rows in its
 * proof that came or went with it. Failing those, it names what the version changed upstream that
 * shares the most values with the row.
 */
final class RowCauses {
  private static final int MOST_SHOWN = 10;

  private final PastVersion past;
  private final Set<String> upstream = new HashSet<>();
  private final String node;
  private final Program later;
  private final ProgramContext laterText;
  private Revision revision = Revision.NONE;
  private Collection<Trail> trails = List.of();

  /** The causes of one rank, of which only the first are kept. */
  private static final class Best {
    final List<String> shown = new ArrayList<>();
    long count;
    long rank;

    void offer(long itsRank, String cause) {
      if (itsRank > rank) {
        rank = itsRank;
        count = 0;
        shown.clear();
      }
      if (itsRank == rank && count++ < MOST_SHOWN) {
        shown.add(cause);
      }
    }

    List<String> lines() {
      return count > shown.size()
          ? Stream.concat(shown.stream(), Stream.of("and " + (count - shown.size()) + " more"))
              .toList()
          : shown;
    }
  }

  /** For the version that {@code past} holds, and the rows of one relation. */
  RowCauses(PastVersion past, String node) {
    this.past = past;
    this.node = node;
    this.later = past.catalog().program();
    this.laterText = past.context();
    addUpstream(later);
  }

  /** Goes on to the version before. Call it before asking for an event. */
  void stepBack() {
    past.goBackTo(past.version() - 1);
    addUpstream(past.catalog().program());
    trails = past.timeline().trails(past.version(), past.version() + 1).all();
    revision = Revisions.between(past.context(), laterText);
  }

  /** The rows of a proof in the version that is now held, or none if it is too large to find. */
  List<Fact> proof(String fact) {
    Catalog catalog = past.catalog();
    try {
      return new Provenance(catalog, catalog.program(), catalog.state().statistics())
          .why(fact).entries().stream().map(Explanation.Entry::fact).toList();
    } catch (ConsortException refused) {
      if (refused.problems().get(0).category() == Problem.Category.LIMIT) {
        return List.of();
      }
      throw refused;
    }
  }

  RowEvent event(Version version, String fact, Change change, List<Fact> proof) {
    Set<String> proved = proof.stream().map(Fact::toString).collect(Collectors.toSet());
    Set<String> own = literals(change.row());
    Set<String> near =
        proof.stream().flatMap(row -> literals(row.row()).stream()).collect(Collectors.toSet());
    ToLongFunction<Predicate<String>> likeness =
        holds -> 2 * own.stream().filter(holds).count() + near.stream().filter(holds).count();
    Best sure = new Best();
    Best likely = new Best();
    long[] candidates = {0};
    eachSourceChange(
        (source, row) -> {
          String written = Values.fact(source, row.row());
          String cause = (row.weight() > 0 ? "+ " : "- ") + written;
          if (proved.contains(written) && (row.weight() > 0) == (change.weight() > 0)) {
            sure.offer(0, cause);
          }
          likely.offer(likeness.applyAsLong(literals(row.row())::contains), cause);
          candidates[0]++;
        });
    if (trails.stream().anyMatch(this::movesClock)) {
      likely.offer(0, "the clock moved");
      candidates[0]++;
    }
    proof.stream()
        .filter(row -> change.weight() > 0 && isOfNewSource(row))
        .forEach(row -> sure.offer(0, "+ " + row));
    for (Revision.Decided decided : revision.decisions()) {
      if (upstream.contains(decided.relation())) {
        if (proved.stream().anyMatch(decided.text()::contains) || decided.text().contains(fact)) {
          sure.offer(0, decided.toString());
        }
        likely.offer(likeness.applyAsLong(decided.text()::contains), decided.toString());
        candidates[0]++;
      }
    }
    List<String> edits = edits();
    List<String> causes = new ArrayList<>(sure.count > 0 ? sure.lines() : edits);
    causes.addAll(
        sure.count > 0 || (likely.rank == 0 && !edits.isEmpty()) ? List.of() : likely.lines());
    return new RowEvent(
        version,
        fact,
        change.weight(),
        causes,
        sure.count > 0 || candidates[0] + edits.size() == 1);
  }

  /** Of the definitions upstream, and of peers' programs. */
  private List<String> edits() {
    Map<String, Pulled> earlier = past.context().pulled();
    Stream<String> own =
        revision.definitions().stream()
            .filter(edit -> edit.name().isEmpty() || upstream.contains(edit.name()))
            .map(RevisionText::of);
    Stream<String> peers =
        laterText.pulled().values().stream()
            .filter(
                now -> upstream.stream().anyMatch(name -> Relation.peerOf(name).equals(now.peer())))
            .filter(
                now ->
                    !earlier.containsKey(now.peer())
                        || !earlier.get(now.peer()).program().equals(now.program()))
            .map(now -> "the rules of " + now.peer() + "'s publication " + now.number());
    return Stream.concat(own, peers).toList();
  }

  private void eachSourceChange(BiConsumer<Relation, Change> changes) {
    for (Trail trail : trails) {
      past.catalog()
          .program()
          .relation(trail.source())
          .filter(source -> upstream.contains(source.node()))
          .ifPresent(
              source ->
                  trail.read(
                      (row, weight) ->
                          changes.accept(
                              source, new Change(source.name(), weight, row, Place.NOWHERE))));
    }
  }

  private boolean movesClock(Trail trail) {
    Node source = later.nodes().get(trail.heir());
    return !trail.isEmpty()
        && source != null
        && source.role().kind() == NodeRole.Kind.CLOCK
        && upstream.contains(source.owner());
  }

  private boolean isOfNewSource(Fact row) {
    return later.relation(row.relation()).map(later::feed).isPresent()
        && past.catalog().program().relation(row.relation()).isEmpty();
  }

  private void addUpstream(Program program) {
    upstream.addAll(program.upstreamOf(List.of(node)));
  }

  private static Set<String> literals(List<@Nullable Object> row) {
    return row.stream().filter(Objects::nonNull).map(Values::literal).collect(Collectors.toSet());
  }
}
