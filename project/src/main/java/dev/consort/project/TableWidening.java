package dev.consort.project;

import dev.consort.project.catalog.Catalog;
import dev.consort.project.sources.TableSource;
import dev.consort.project.status.Patience;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.WidenedColumns;
import dev.consort.project.sync.WriteStages;
import java.util.List;
import java.util.Optional;

/** Syncs the {@link WidenedColumns}, once a value has not fitted its column. */
final class TableWidening {
  private static final String SUBJECT = "#widening";

  private final SourceCommands loading;
  private final Store store;

  /** A column that is null for such values may stay so, and is looked into only once. */
  private List<String> lookedInto = List.of();

  TableWidening(SourceCommands loading, Store store) {
    this.loading = loading;
    this.store = store;
  }

  /** It is empty if there was nothing to take on. */
  synchronized Optional<Report> attempt(WriteOptions options) {
    Patience patience = store.freshness().patience();
    Optional<List<String>> nulled =
        patience.isDue(SUBJECT) ? store.reading(this::toLookInto) : Optional.empty();
    if (nulled.isEmpty()) {
      return Optional.empty();
    }
    long start = System.nanoTime();
    try {
      Optional<Report> report = store.reading(this::widened).map(unused -> sync(options));
      lookedInto = nulled.get();
      return report;
    } finally {
      patience.failed(SUBJECT, start);
    }
  }

  /**
   * The {@link WidenedColumns#nulled} columns, if they or a stall call for a look at the tables.
   */
  private Optional<List<String>> toLookInto(Catalog catalog) {
    return catalog.isOutdated()
        ? Optional.empty()
        : Optional.of(WidenedColumns.nulled(catalog))
            .filter(
                nulled -> WidenedColumns.mayEndStall(catalog) || !lookedInto.containsAll(nulled));
  }

  private Optional<ProgramText> widened(Catalog catalog) {
    return WidenedColumns.in(loading.text(catalog), catalog);
  }

  /** If another process has synced meanwhile, it only refreshes the tables. */
  private Report sync(WriteOptions options) {
    List<String> tables =
        TableSource.of(store.reading(Catalog::program)).stream()
            .map(table -> table.relation().node())
            .toList();
    return loading.followSync(
        source -> tables.contains(source.node()),
        options,
        (updates, catalog, access) ->
            WriteStages.sync(
                widened(catalog)
                    .map(text -> updates.begin(catalog, text, options))
                    .orElseGet(() -> updates.beginOrRebuild(catalog, options)),
                access));
  }
}
