package dev.consort.project.sync;

import dev.consort.algebra.Column;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.tables.SourceTable;
import dev.consort.engine.tables.StaleSnapshot;
import dev.consort.engine.tables.TableDescription;
import dev.consort.engine.tables.UnreadColumns;
import dev.consort.project.folder.Settings;
import dev.consort.project.sources.TableSource;
import dev.consort.rules.Rules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Asks the tables for the columns and primary keys of the sources that list none. */
public final class UndeclaredColumns {
  /** Other programs are spared the parser. */
  private static final Pattern LIKELY = Pattern.compile("source[^(]{1,500}from[^(]{1,500}table");

  private UndeclaredColumns() {}

  /** The text with those columns, as the tables have them now. */
  public static ProgramText in(ProgramText text, Path folder, Settings settings) {
    List<ProgramFile> files =
        Compiler.ruleFiles(text.files()).stream()
            .filter(file -> LIKELY.matcher(file.text()).find())
            .toList();
    if (files.isEmpty()) {
      return text;
    }
    var databases = new TableDatabases(folder, settings);
    Map<String, SourceDatabase> open = new HashMap<>();
    Map<String, List<Column>> tables = new HashMap<>();
    Map<String, List<String>> keys = new HashMap<>();
    List<Problem> problems = new ArrayList<>();
    try {
      Rules.withoutColumns(files)
          .forEach(
              (relation, feed) -> {
                var source = new TableSource(relation, feed);
                try {
                  requireSound(source);
                  SourceDatabase database =
                      open.computeIfAbsent(source.database(), unused -> databases.connect(source));
                  SourceTable table = databases.open(database, source, UnreadColumns.NONE);
                  tables.put(
                      relation.node(),
                      TableDescription.columns(
                          table,
                          settings.types().timeZone(),
                          !settings.types().ordersByCodePoint()));
                  keys.put(relation.node(), TableDescription.primaryKey(table));
                } catch (StaleSnapshot stale) {
                  problems.add(
                      Problem.of(Problem.Category.BUSY, String.valueOf(stale.getMessage()))
                          .withHelp("try again"));
                } catch (ConsortException failure) {
                  problems.addAll(failure.problems());
                  // A failure may have ended its transaction.
                  Optional.ofNullable(open.remove(source.database()))
                      .ifPresent(SourceDatabase::close);
                }
              });
    } finally {
      open.values().forEach(SourceDatabase::close);
    }
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
    keys.values().removeIf(List::isEmpty);
    return text.withTables(tables, keys);
  }

  private static void requireSound(TableSource source) {
    List<Problem> problems = source.check();
    if (!problems.isEmpty()) {
      throw new ConsortException(problems);
    }
  }
}
