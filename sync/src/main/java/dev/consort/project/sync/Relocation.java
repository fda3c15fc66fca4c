package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.Compilation;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.engine.postgres.PostgresUrl;
import dev.consort.engine.tables.Capture;
import dev.consort.planner.Statistics;
import dev.consort.project.Report;
import dev.consort.project.WriteOptions;
import dev.consort.project.catalog.Catalog;
import dev.consort.project.catalog.CatalogCopy;
import dev.consort.project.catalog.StoredTables;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.DatabaseSecrets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Copies a project into another database, as one version that changes no row. The sources' rows
 * stream from one to the other, and all that follows from them is built there anew. So it reads no
 * file or URL, and no derived table that is not stalled.
 */
public final class Relocation {
  private final Catalog old;
  private final StoredTables tables;
  private final long start = System.nanoTime();
  private final Update update;
  private final Compilation compilation;

  /** Writes the old catalog's records to the target, which must hold no project. */
  public Relocation(Catalog old, StoredTables tables, Catalog target, WriteOptions options) {
    old.requireVersion().refuseNewer();
    this.old = old;
    this.tables = tables;
    Catalog catalog = CatalogCopy.begin(old, target.transaction(), target.traits());
    options.progress().accept("compiling");
    this.compilation = Compiler.compile(ProgramText.stored(old));
    catalog.recordProgram(old.files(), compilation.program());
    this.update = new Update(catalog, compilation.program(), old.state().programDigest(), options);
  }

  /** The nodes' tables that {@link #build} will read of a catalog's version, with their types. */
  public static Map<String, List<Type>> tablesOf(Catalog catalog) {
    Program program = catalog.program();
    Map<String, List<Type>> tables = new TreeMap<>();
    for (Node node : program.nodes().values()) {
      SourceFeed feed = program.feeds().get(node.name());
      if (feed != null && !(feed instanceof SourceFeed.Written)) {
        tables.put(node.name(), storedTypes(node, feed));
      }
    }
    InheritedStalls.of(catalog)
        .keySet()
        .forEach(node -> tables.put(node, program.relation(node).orElseThrow().storedTypes()));
    return tables;
  }

  /** Copies a table that is no node's, such as the rows that were last published. */
  public void copyTable(String name, List<Type> types) {
    stream(name, types);
    update.run(List.of(new Step.Replace(Table.rows(name), Table.fresh(name))));
  }

  /**
   * Gives the new database the captures. Those of tables in the old one keep its address, so that
   * the new one can go on with them or remove them.
   */
  public void handOverCaptures(Settings oldSettings) {
    for (InstalledCapture capture : InstalledCapture.all(old.transaction())) {
      if (capture.database().isEmpty()) {
        new InstalledCapture(
                capture.source(),
                DatabaseSecrets.withoutPasswords(oldSettings.database()),
                new Capture.Name(oldSettings.schema(), capture.name().object()),
                capture.place())
            .record(update.transaction());
      }
    }
    for (InstalledSlot slot : InstalledSlot.all(old.transaction())) {
      if (slot.database().isEmpty()) {
        slot.in(DatabaseSecrets.withoutPasswords(oldSettings.database()))
            .record(update.transaction());
      }
    }
  }

  /**
   * Leaves out what was installed beside tables of the project's own database. The triggers' logs
   * were in the schema that a backup stands in for, so the next sync makes them anew. A slot is
   * outside it, and is used again if the project is still in PostgreSQL.
   */
  public void forgetOwnCaptures(Settings target) {
    Installed.all(old.transaction()).stream()
        .filter(each -> each.database().isEmpty())
        .filter(each -> each instanceof InstalledCapture || !PostgresUrl.isOne(target.database()))
        .forEach(each -> each.forget(update.transaction()));
  }

  /** Copies the sources, and derives the rest. */
  public void build() {
    for (Node node : update.outline().strata().nodes().values()) {
      List<List<@Nullable Object>> facts = compilation.facts().get(node.name());
      if (facts != null) {
        WrittenFacts.load(update, node.name(), facts);
      } else if (node instanceof Node.Source) {
        copySource(node);
      }
    }
    InheritedStalls.load(update, InheritedStalls.of(old), tables);
    update.sources().store();
    Derivation.run(update);
  }

  public Report commit(String command) {
    update.commitWithoutDiff(command, old);
    return update.report(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
  }

  private void copySource(Node source) {
    String name = source.name();
    SourceFeed feed = old.program().feeds().get(name);
    Statistics stored = old.state().statistics().get(name);
    if (feed == null || stored == null || stored.nullable().size() != source.types().size()) {
      // Only another release's lowering can have stored it otherwise.
      old.requireCurrent();
      throw new IllegalStateException("no stored source " + name);
    }
    update.options().progress().accept("copying " + source.owner());
    stream(name, storedTypes(source, feed));
    update.sources().replace(source, stored.nullable(), "copied");
    if (update.situation().rows(name) != stored.rows()) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "`%s` should have %s rows, but the database gave %s"
                  .formatted(source.owner(), stored.rows(), update.situation().rows(name)))
          .exception();
    }
    if (old.isOutdated()
        && feed instanceof SourceFeed.External from
        && from.kind() == SourceFeed.Kind.FILES) {
      // That release may have misread a file, so the next sync reads them all again.
      update.catalog().forgetParts(name);
    }
  }

  private static List<Type> storedTypes(Node source, SourceFeed feed) {
    return feed instanceof SourceFeed.External ? PartLoader.numbered(source) : source.types();
  }

  private void stream(String name, List<Type> types) {
    update.compute(Table.fresh(name), Query.copies(types, List.of()));
    update.transaction().load(Table.fresh(name), types, sink -> tables.read(name, types, sink));
  }
}
