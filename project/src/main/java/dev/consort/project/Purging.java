package dev.consort.project;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.checkouts.ProgramHistory;
import dev.consort.project.history.HistoryStore;
import dev.consort.project.history.Tags;
import dev.consort.project.status.StallProblems;
import dev.consort.project.sync.Update;
import java.util.List;
import java.util.stream.Collectors;

/** Erases a project's past. {@link ProjectHistory#purge} describes it. */
record Purging(Store store) {
  Report purge(boolean dropsTags, WriteOptions options) {
    store.expectWrite();
    store.reading(Catalog::requireVersion);
    try (Store.Turn unused = store.takeTurn()) {
      Report report = forget(dropsTags, options);
      try {
        store.pool().clear();
        options.progress().accept("rewriting the database");
        store.scrub();
      } catch (ConsortException failure) {
        Problem cause = failure.problems().get(0);
        throw cause
            .withNote(
                "no earlier version can be read now, but the database's files may still hold its rows")
            .withHelp(
                cause.category() == Problem.Category.UNSUPPORTED
                    ? ""
                    : "run `consort history purge` again")
            .exception();
      }
      return report;
    }
  }

  /** A new version drops the last one's diff, and has the log say who purged. */
  private Report forget(boolean dropsTags, WriteOptions options) {
    try (Store.OpenWrite write = store.beginChange()) {
      Catalog catalog = write.catalog();
      // A stalled result holds what was derived from rows that may be gone.
      catalog
          .state()
          .stalls()
          .nodes()
          .keySet()
          .forEach(
              node -> StallProblems.requireCurrent(catalog, node, "the past cannot be purged"));
      List<Tag> earlier =
          Tags.all(catalog.transaction()).stream()
              .filter(tag -> tag.version() < catalog.state().version())
              .toList();
      if (!earlier.isEmpty() && !dropsTags) {
        String names = earlier.stream().map(Tag::name).collect(Collectors.joining(", "));
        throw Problem.of(
                Problem.Category.DATA_LOSS, "a purge would erase tagged versions: " + names)
            .withHelp(
                "save what you need with `consort export DIR --at TAG`, and add `--drop-tags`")
            .exception();
      }
      new HistoryStore(catalog).erase(earlier);
      catalog.forgetEarlierValues();
      ProgramHistory.forgetWithdrawnDecisions(catalog);
      Update update = write.updates().begin(catalog, options);
      update.requireNewVersion();
      return write.commit(Version.PURGE, update);
    }
  }
}
