package dev.consort.project.sync;

import dev.consort.algebra.Column;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.project.catalog.Catalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The part of a migration that a server takes on by itself, for the sources that list no columns: a
 * new label of an enum, or a larger size of the same type. A new column or another kind of type
 * waits for a sync, since it would show readers what nobody has chosen to.
 */
public final class WidenedColumns {
  private WidenedColumns() {}

  /** Whether such a source is stalled by a value that does not fit. */
  public static boolean mayEndStall(Catalog catalog) {
    return catalog.state().stalls().sources().entrySet().stream()
        .filter(stalled -> stalled.getValue().cause().get(0).category() == Problem.Category.INPUT)
        .anyMatch(stalled -> catalog.typeSettings().tables().containsKey(stalled.getKey()));
  }

  /**
   * Tells which columns of such sources are null for values that do not fit, and how their tables
   * were then defined. It is empty if none is.
   */
  public static List<String> nulled(Catalog catalog) {
    Program program = catalog.program();
    Set<String> undeclared = catalog.typeSettings().tables().keySet();
    return program.relations().stream()
        .filter(source -> undeclared.contains(source.node()))
        .flatMap(source -> catalog.parts(program.sourceNode(source)).stream())
        .filter(TableLoader::hasMisfits)
        .map(loaded -> loaded.reading() + " " + loaded.parts().get(0).digest())
        .toList();
  }

  /**
   * The program as last synced, with those changes. It is empty if there are none, or if the folder
   * has edits that wait for a sync.
   *
   * @param saved the folder's text, with the tables as they are now
   */
  public static Optional<ProgramText> in(ProgramText saved, Catalog catalog) {
    TypeSettings synced = catalog.typeSettings();
    ProgramText before = saved.withTables(synced.tables(), synced.primaryKeys());
    Map<String, List<Column>> tables = new HashMap<>(synced.tables());
    tables.replaceAll(
        (node, columns) -> {
          List<Column> present = saved.types().tables().getOrDefault(node, List.of());
          return columns.stream().map(column -> asAmong(present, column)).toList();
        });
    return Optional.of(saved.withTables(tables, synced.primaryKeys()))
        .filter(unused -> !tables.equals(synced.tables()))
        .filter(unused -> before.digest().equals(catalog.state().programDigest()));
  }

  private static Column asAmong(List<Column> present, Column old) {
    return present.stream()
        .filter(column -> column.name().equals(old.name()) && areAlike(column.type(), old.type()))
        .findFirst()
        .orElse(old);
  }

  private static boolean areAlike(Type left, Type right) {
    return left.isArray() == right.isArray() && left.element().kind() == right.element().kind();
  }
}
