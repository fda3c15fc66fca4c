package dev.consort.project.pool;

import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Query;
import dev.consort.planner.costs.Profile;
import dev.consort.planner.costs.Profiles;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the planner has asked of stored tables for earlier queries, which it need not ask again. */
final class Samples {
  private static final int MOST_PROBES = 1000;

  /** A rewriting is only right if a probe's answer is, so that is tied to the rows that gave it. */
  private record Probe(Query query, List<Stamp> stamps) {}

  private final Map<Probe, List<@Nullable Object[]>> probes = new ConcurrentHashMap<>();
  private volatile @Nullable Map<String, Map<String, Profile>> profiled;

  Profiles open(Catalog catalog) {
    Map<String, Map<String, Profile>> known = profiled;
    return new Profiles(new Tables(catalog), known == null ? catalog.profiles() : known);
  }

  void remember(Catalog catalog, Profiles profiles) {
    Map<String, Map<String, Profile>> lasting = new TreeMap<>(profiles.all());
    lasting.keySet().retainAll(catalog.state().statistics().keySet());
    profiled = lasting;
  }

  /** The program's tables. An entry's rows are not at hand until a plan has chosen it. */
  private final class Tables implements Profiles.Database {
    private final Catalog catalog;

    Tables(Catalog catalog) {
      this.catalog = catalog;
    }

    @Override
    public Optional<Table> locate(Table table) {
      return Optional.of(table).filter(it -> catalog.state().statistics().containsKey(it.node()));
    }

    @Override
    public void read(Query query, Consumer<@Nullable Object[]> rows) {
      Map<String, Stamp> stamps = catalog.state().stamps();
      List<String> nodes =
          query instanceof Query.Limited
              ? Reads.tables(query).filter(table -> !table.isScratch()).map(Table::node).toList()
              : List.of();
      if (nodes.isEmpty() || !stamps.keySet().containsAll(nodes)) {
        catalog.transaction().read(query, rows);
        return;
      }
      Probe probe = new Probe(query, nodes.stream().map(stamps::get).toList());
      List<@Nullable Object[]> found = probes.get(probe);
      if (found == null) {
        found = new ArrayList<>();
        catalog.transaction().read(query, found::add);
        if (probes.size() >= MOST_PROBES) {
          probes.clear();
        }
        probes.put(probe, found);
      }
      found.forEach(rows);
    }
  }
}
