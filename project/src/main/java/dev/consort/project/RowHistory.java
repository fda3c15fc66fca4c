package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.project.curation.RecordedDecisions;
import dev.consort.project.provenance.Fact;
import dev.consort.project.sync.PastVersion;
import dev.consort.project.sync.Values;
import dev.consort.rules.ParsedRow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds when the rows of a pattern came and went, by going back through the versions that changed
 * their relation.
 */
final class RowHistory {
  private final Supplier<PastVersion> latest;
  private final String pattern;
  private final Map<Long, Version> log = new HashMap<>();
  private final Map<Relation, Optional<RowPattern>> parsed = new HashMap<>();

  /** Copies of a row that one version changed. */
  private record Found(Relation relation, Change change) {
    String fact() {
      return Values.fact(relation, change.row());
    }
  }

  RowHistory(Supplier<PastVersion> latest, String pattern) {
    this.latest = latest;
    this.pattern = pattern;
  }

  /** The latest events, oldest first. */
  List<RowEvent> events(int most) {
    SortedMap<Long, List<Found>> found = new TreeMap<>(Comparator.reverseOrder());
    try (PastVersion past = latest.get()) {
      past.catalog().log().forEach(entry -> log.put(entry.number(), entry));
      find(past, relationName(past.catalog().program()), most, found);
    }
    // A row's proof is needed from before the step back that shows it to have come.
    Deque<RowEvent> events = new ArrayDeque<>();
    try (PastVersion past = latest.get()) {
      found.forEach((version, rows) -> explain(past, version, rows, events));
    }
    return List.copyOf(events);
  }

  private void find(PastVersion past, String name, int most, Map<Long, List<Found>> found) {
    long oldest = past.timeline().oldest();
    int left = most;
    for (long version = past.version();
        left > 0 && version > (oldest == 1 ? 0 : oldest);
        version--) {
      Version entry = log.get(version);
      if (entry != null && !changes(entry, name)) {
        continue;
      }
      past.goBackTo(version);
      VersionComparison step = VersionComparison.stepBack(past, version - 1, false);
      if (step.relations().stream().anyMatch(each -> each.name().equalsIgnoreCase(name))) {
        List<Found> rows = new ArrayList<>();
        int room = left;
        step.diff(
            name,
            Long.MAX_VALUE,
            (relation, change) -> {
              if (rows.size() < room && matches(relation, change.row())) {
                rows.add(new Found(relation, change));
              }
            });
        left -= rows.size();
        if (!rows.isEmpty()) {
          rows.sort(Comparator.comparing(row -> row.change().weight() > 0));
          found.put(version, rows);
        }
      }
    }
  }

  private void explain(PastVersion past, long version, List<Found> rows, Deque<RowEvent> events) {
    past.goBackTo(version);
    RowCauses causes = new RowCauses(past, rows.get(0).relation().node());
    Map<Found, List<Fact>> proofs = new HashMap<>();
    rows.stream()
        .filter(row -> row.change().weight() > 0)
        .forEach(row -> proofs.put(row, causes.proof(row.fact())));
    Version entry = log.get(version);
    entry =
        entry != null
            ? entry
            : new Version(version, past.timeline().moment(version).time(), "", List.of());
    causes.stepBack();
    for (int each = rows.size() - 1; each >= 0; each--) {
      Found row = rows.get(each);
      events.addFirst(
          causes.event(
              entry,
              row.fact(),
              row.change(),
              proofs.computeIfAbsent(row, gone -> causes.proof(gone.fact()))));
    }
  }

  /** A relation that has been removed is known by the log. */
  private String relationName(Program program) {
    try {
      return ParsedRow.pattern(pattern, program.relations()).relation().name();
    } catch (ConsortException refused) {
      Problem cause = refused.problems().get(0);
      if (cause.code() == Problem.Code.UNKNOWN_RELATION
          && log.values().stream().anyMatch(entry -> changes(entry, cause.relation()))) {
        return cause.relation();
      }
      throw refused;
    }
  }

  private boolean matches(Relation relation, List<@Nullable Object> row) {
    return parsed
        .computeIfAbsent(relation, this::parse)
        .filter(
            wanted ->
                wanted.values().entrySet().stream()
                    .allMatch(
                        cell ->
                            Values.literal(cell.getValue())
                                .equals(Values.literal(row.get(cell.getKey())))))
        .isPresent();
  }

  private Optional<RowPattern> parse(Relation relation) {
    try {
      return Optional.of(
          RecordedDecisions.pattern(ParsedRow.pattern(pattern, List.of(relation)), Place.NOWHERE));
    } catch (ConsortException hadOtherColumns) {
      return Optional.empty();
    }
  }

  private static boolean changes(Version entry, String name) {
    return entry.relations().stream().anyMatch(each -> each.name().equalsIgnoreCase(name));
  }
}
