package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import dev.consort.project.Change;
import dev.consort.project.sources.SourceFile;
import java.util.Map;
import java.util.function.BiConsumer;

/** The commands that read every file, URL and table whole, and trust no fingerprint and no log. */
public final class FullReading {
  private FullReading() {}

  /** Brings the stored rows in line with what it reads. */
  public static Update refresh(Update update, SourceAccess access) {
    update.sources().readInFull();
    return WriteStages.sync(update, access);
  }

  /** Reports how the stored source rows differ from what it reads, and says if they do not. */
  public static boolean compare(
      Update update, SourceAccess access, BiConsumer<Relation, Change> differences) {
    update.sources().readInFull();
    Map<Relation, SourceFile> downloaded = ExternalSources.downloaded(update, access);
    access.tables().audit(update);
    ExternalSources.load(update, access.folder(), downloaded);
    for (Relation relation : update.program().relations()) {
      if (update.program().feed(relation) instanceof SourceFeed.External) {
        Node source = update.node(update.program().sourceNode(relation));
        update
            .sources()
            .changeOf(source)
            .ifPresent(change -> report(update, relation, source, change, differences));
      }
    }
    return !update.changesRows();
  }

  private static void report(
      Update update,
      Relation relation,
      Node source,
      Table change,
      BiConsumer<Relation, Change> differences) {
    update
        .transaction()
        .read(
            new Query.Sorted(Query.talliedRowsOf(change, source.types())),
            row -> differences.accept(relation, Values.change(relation, row)));
  }
}
