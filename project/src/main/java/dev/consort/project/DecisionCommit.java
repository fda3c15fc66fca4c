package dev.consort.project;

import dev.consort.project.catalog.Catalog;
import dev.consort.project.checkouts.CheckoutGuard;
import dev.consort.project.curation.CurationFile;
import dev.consort.project.folder.Settings;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.WriteStages;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Commits decisions to the database and to {@code curation.dl}, as if to both at once. */
record DecisionCommit(Path folder, Store store, Settings settings) {
  Report decide(List<Decision> decisions, WriteOptions options) {
    String command =
        decisions.stream()
            .map(decision -> decision.verdict().name().toLowerCase(Locale.ROOT))
            .distinct()
            .collect(Collectors.joining(", "));
    try (Store.Turn unused = store.takeTurn()) {
      Report report = store.replanning(() -> commit(command, decisions, options));
      // Opening the catalog brings the file in step with it.
      store.snapshot().close();
      return report;
    }
  }

  private Report commit(String command, List<Decision> decisions, WriteOptions options) {
    CurationFile curation = store.curation();
    try (Store.OpenWrite write = store.begin()) {
      Catalog catalog = write.catalog();
      ProgramText text =
          ProgramText.stored(catalog).withFiles(curation.decided(catalog, settings, decisions));
      Update update =
          curation.trying(() -> WriteStages.decide(write.updates().begin(catalog, text, options)));
      curation.promise(text.digest(), update.program(), decisions);
      return new CheckoutGuard(folder, settings)
          .committing(catalog, false, () -> write.commit(command, update));
    }
  }
}
