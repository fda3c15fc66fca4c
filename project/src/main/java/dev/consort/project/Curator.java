package dev.consort.project;

import dev.consort.algebra.errors.Cancellation;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Attribution;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.State;
import dev.consort.project.checkouts.CheckoutGuard;
import dev.consort.project.curation.CurationEdit;
import dev.consort.project.curation.CurationFile;
import dev.consort.project.folder.Settings;
import dev.consort.project.provenance.CurationReview;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.WriteStages;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Makes decisions, in the database and in {@code curation.dl} as if in both at once, or tries them
 * out.
 */
public final class Curator {
  private final Path folder;
  private final Store store;
  private final Settings settings;
  private final Predicate<RecordedDecision> mayReplace;

  /** Decisions that have been applied, and not committed. */
  private record Trial(CurationEdit edit, ProgramText text, Update update) {}

  Curator(Path folder, Store store, Settings settings, Predicate<RecordedDecision> mayReplace) {
    this.folder = folder;
    this.store = store;
    this.settings = settings;
    this.mayReplace = mayReplace;
  }

  /**
   * A curator whose acceptances and rejections are refused if they would replace the decision on
   * any row but these. Pass the rows that a preview withdrew, and a colleague's later decision is
   * safe.
   */
  public Curator replacingOnly(Collection<String> rows) {
    Set<String> seen = Set.copyOf(rows);
    return new Curator(folder, store, settings, decision -> seen.contains(decision.row()));
  }

  /**
   * As {@link Project#decide}, and says which decisions went, and which of the new ones are stale.
   */
  public DecisionReport decide(List<Decision> decisions, WriteOptions options) {
    return commit(command(decisions), decisions, options, Curator::reviewed);
  }

  /** As {@link Project#decide}, with the command that the log is to name. */
  public Report decide(String command, List<Decision> decisions, WriteOptions options) {
    return commit(command, decisions, options, (report, edit, snapshot) -> report);
  }

  /**
   * Makes the decisions and undoes them.
   *
   * @param inspection is given what they did, and the version that would have been committed, whose
   *     diff has the rows that would change
   */
  public <T> T preview(
      List<Decision> decisions,
      WriteOptions options,
      BiFunction<DecisionReport, Snapshot, T> inspection) {
    return store.attempting(
        () -> {
          try (Store.OpenWrite write = store.begin()) {
            Trial trial = attempt(write, decisions, options);
            Update update = trial.update();
            State state = update.isNewVersion() ? update.state() : update.state().withoutDiff();
            Snapshot snapshot = new Snapshot(write.catalog(), update.program(), state);
            return inspection.apply(reviewed(update.report(0), trial.edit(), snapshot), snapshot);
          }
        });
  }

  static String command(List<Decision> decisions) {
    return decisions.stream()
        .map(decision -> decision.verdict().word())
        .distinct()
        .collect(Collectors.joining(", "));
  }

  @FunctionalInterface
  private interface Telling<T> {
    T of(Report report, CurationEdit edit, Snapshot committed);
  }

  private <T> T commit(
      String command, List<Decision> decisions, WriteOptions options, Telling<T> telling) {
    record Committed(Report report, CurationEdit edit) {}
    try (Store.Turn unused = store.takeTurn()) {
      Committed done =
          store.attempting(
              () -> {
                try (Store.OpenWrite write = store.begin()) {
                  Trial trial = attempt(write, decisions, options);
                  store
                      .curation()
                      .promise(
                          trial.text().digest(),
                          trial.update().program(),
                          trial.edit().decisions());
                  Report report =
                      new CheckoutGuard(folder, settings)
                          .committing(
                              write.catalog(), false, () -> write.commit(command, trial.update()));
                  return new Committed(report, trial.edit());
                }
              });
      // Opening the catalog brings the file in step with it. It is too late to cancel.
      return Cancellation.ignoring(
          () -> {
            try (Snapshot snapshot = store.snapshot()) {
              return telling.of(done.report(), done.edit(), snapshot);
            }
          });
    }
  }

  private Trial attempt(Store.OpenWrite write, List<Decision> decisions, WriteOptions options) {
    CurationFile curation = store.curation();
    Catalog catalog = write.catalog();
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    CurationEdit edit =
        curation.edit(catalog, settings, decisions, new Attribution(options.author(), now, ""));
    edit.replaced().forEach(this::requireSeen);
    ProgramText text = ProgramText.stored(catalog).withFiles(curation.decided(catalog, edit));
    return new Trial(
        edit,
        text,
        curation.trying(
            text.files(), () -> WriteStages.decide(write.updates().begin(catalog, text, options))));
  }

  private void requireSeen(RecordedDecision replaced) {
    if (!mayReplace.test(replaced)) {
      throw Problem.of(
              Problem.Category.DATA_LOSS,
              "this would replace another decision: " + replaced.row() + " was " + replaced.story())
          .at(replaced.place())
          .withHelp("look at that decision, and decide again if yours is to replace it")
          .exception();
    }
  }

  private static DecisionReport reviewed(Report report, CurationEdit edit, Snapshot snapshot) {
    Set<String> rows = edit.decisions().stream().map(Decision::row).collect(Collectors.toSet());
    CurationReview review = snapshot.review();
    Set<String> relations =
        review.decisions().stream()
            .filter(each -> rows.contains(each.row()))
            .map(each -> each.pattern().relation())
            .collect(Collectors.toSet());
    return new DecisionReport(
        report,
        edit.withdrawn(),
        review.stale(relation -> relations.contains(relation.name())).stream()
            .filter(each -> rows.contains(each.row()))
            .toList());
  }
}
