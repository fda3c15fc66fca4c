package dev.consort.project.edits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.consort.algebra.Atom;
import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Term;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Strategy;
import dev.consort.engine.Engine;
import dev.consort.engine.Engines;
import dev.consort.engine.Transaction;
import dev.consort.planner.DeferFailures;
import dev.consort.planner.edits.Searching;
import dev.consort.planner.rewriting.Budget;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.Catalogs;
import dev.consort.project.folder.Settings;
import dev.consort.project.random.Seeds;
import dev.consort.project.sync.Downloads;
import dev.consort.project.sync.FollowedDatabases;
import dev.consort.project.sync.ProgramText;
import dev.consort.project.sync.SourceAccess;
import dev.consort.project.sync.TableSources;
import dev.consort.project.sync.Update;
import dev.consort.project.sync.WriteStages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Histories that edit rules, views and data in the same sync. After each, the stored rows must be a
 * fresh build's, and so must those of every plan that a search visited on the way. {@code
 * -Dseeds=N} runs more, and {@code -DfirstSeed=N} others.
 */
public class RandomEditsTest {
  private static final int SYNCS = 10;

  protected String database() {
    return "";
  }

  protected int seeds() {
    return 6;
  }

  @TestFactory
  Stream<DynamicTest> everyPlanEqualsAFreshBuild(@TempDir Path scratch) {
    return Seeds.tests(seeds(), scratch, (seed, folder) -> new History(seed, folder).run());
  }

  private final class History {
    private final long seed;
    private final Random random;
    private final Path folder;
    private final Draft draft;
    private final Map<String, List<String>> sources = new TreeMap<>();
    private final List<String> wrongPlans = new ArrayList<>();
    private int visits;
    private int commits;
    private boolean storesProvenance;
    private String synced = "";

    History(long seed, Path folder) {
      this.seed = seed;
      this.random = new Random(seed * 0x9E3779B97F4A7C15L);
      this.folder = folder;
      this.draft = new Draft(random);
      Stream.of("r", "s", "t", "u").forEach(name -> sources.put(name, new ArrayList<>()));
    }

    void run() throws IOException {
      try (Engine engine = open(database(), folder)) {
        for (int step = 0; step < SYNCS; step++) {
          for (String source : sources.keySet()) {
            changeRows(
                source, step == 0 ? (source.equals("r") ? 24 : 5) : random.nextInt(5) == 0 ? 3 : 0);
          }
          for (int edits = 2 + random.nextInt(3); edits > 0; edits--) {
            draft.edit();
          }
          storesProvenance ^= random.nextInt(8) == 0;
          String program = write("rules.dl", draft.rules()) + write("views.sql", draft.views());
          try {
            synced = sync(engine) ? program : synced;
          } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError(
                "seed %d, sync %d, provenance %s: %s%nfrom%n%s%nto%n%s%nover %s"
                    .formatted(seed, step, storesProvenance, failure, synced, program, sources),
                failure);
          }
        }
      }
      // A history whose program divides by zero from the start has nothing stored to search over.
      assertThat(visits > 0 || commits < SYNCS / 2).as("some plan was checked").isTrue();
    }

    private Engine open(String database, Path place) {
      String schema = "test_" + java.util.UUID.randomUUID().toString().replace("-", "");
      return Engines.open(
          new Engines.Address(database, schema, place.resolve(".consort"), "local"));
    }

    private String write(String name, String text) throws IOException {
      Files.writeString(folder.resolve(name), text);
      return text;
    }

    /** The first column of {@code u} is a key. */
    private void changeRows(String source, int changes) throws IOException {
      List<String> rows = sources.get(source);
      for (int change = 0; change < changes; change++) {
        String row = value() + "," + value() + "," + value() + ",x";
        if (changes < 5 && !rows.isEmpty() && random.nextBoolean()) {
          rows.remove(random.nextInt(rows.size()));
        } else if (!source.equals("u")
            || rows.stream().noneMatch(other -> other.charAt(0) == row.charAt(0))) {
          rows.add(row);
        }
      }
      if (changes > 0) {
        write(source + ".csv", "c1,c2,c3,mark\n" + String.join("\n", rows) + "\n");
      }
    }

    private String value() {
      return random.nextInt(9) == 0 ? "" : String.valueOf(random.nextInt(4));
    }

    /** Whether it committed. It may fail only if a first sync would. */
    private boolean sync(Engine engine) throws IOException {
      Strategy strategy = random.nextInt(4) == 0 ? Strategy.AUTO : Strategy.INCREMENTAL;
      wrongPlans.clear();
      try (Transaction transaction = engine.read()) {
        assertThat(
                attempt(engine, transaction, WriteOptions.of(strategy), WriteStages::plan)
                    .entries())
            .isNotEmpty();
      }
      try (Transaction transaction = engine.write()) {
        Searching searching = new Searching(Budget.ofSteps(3), visit -> check(visit, transaction));
        syncing(engine, transaction, WriteOptions.of(strategy).searchingBy(searching))
            .commit("sync");
      } catch (ConsortException failure) {
        assertThat(failure.problems())
            .as(failure.getMessage())
            .allMatch(problem -> problem.category() == Problem.Category.EVALUATION);
        try (Engine fresh = open("", Files.createTempDirectory(folder, ".fresh"));
            Transaction transaction = fresh.write()) {
          assertThatThrownBy(() -> syncing(fresh, transaction, WriteOptions.DEFAULT))
              .isInstanceOf(ConsortException.class);
        }
        return false;
      }
      assertThat(wrongPlans).isEmpty();
      try (Transaction transaction = engine.read()) {
        assertThat(
                WriteStages.compare(new Catalogs().open(transaction, engine.traits()))
                    .state()
                    .changed())
            .isEmpty();
      }
      commits++;
      return true;
    }

    private Update syncing(Engine engine, Transaction transaction, WriteOptions options) {
      return attempt(engine, transaction, options, WriteStages::sync);
    }

    private <T> T attempt(
        Engine engine,
        Transaction transaction,
        WriteOptions options,
        BiFunction<Update, SourceAccess, T> stages) {
      Settings settings = Settings.DEFAULT.storingProvenance(storesProvenance);
      Catalog catalog = new Catalogs().open(transaction, engine.traits());
      ProgramText text = ProgramText.read(folder, settings);
      return new TableSources(folder, settings, engine, new Catalogs(), new FollowedDatabases())
          .previewing(
              tables ->
                  stages.apply(
                      new WriteStages().begin(catalog, text, options),
                      new SourceAccess(folder, new Downloads(), tables)));
    }

    /** A grouped node's old input is stored nowhere, so only its whole input can be compared. */
    private void check(Searching.Visit visit, Transaction transaction) {
      Node node = visit.node();
      if (visit.isChange() && node instanceof Node.Grouped) {
        return;
      }
      List<Term> zero = new ArrayList<>(visit.rewriting().terms());
      node.input().forEach(term -> zero.add(term.times(-1)));
      if (visit.isChange()) {
        Table rows = Table.rows(node.name());
        zero.add(
            Term.copying(
                node instanceof Node.Bag ? Atom.scan(rows) : Atom.weighted(rows), node.types()));
      }
      if (!zero.isEmpty()) {
        visits++;
        transaction.run(visit.rewriting().preparation());
        transaction.read(
            Query.net(zero.get(0).types(), zero.stream().map(DeferFailures::ignored).toList()),
            row -> wrongPlans.add(Arrays.toString(row) + " by " + visit));
      }
    }
  }
}
