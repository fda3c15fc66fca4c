package dev.consort.engine;

import dev.consort.algebra.Table;
import dev.consort.algebra.Type;
import dev.consort.algebra.plan.Delta;
import dev.consort.algebra.plan.Query;
import dev.consort.algebra.plan.Step;
import dev.consort.algebra.program.DeclaredIndex;
import dev.consort.algebra.program.Relation;
import java.time.zone.ZoneRulesProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that one command does to the database. Closing it without a commit undoes everything. */
public interface Transaction extends AutoCloseable {
  /** Runs a plan. Returns false if a loop's bound cut it short and ran other steps instead. */
  boolean run(List<Step> steps);

  /**
   * Adds rows from outside to a table. A scratch table is created if need be; any other must have
   * been computed first.
   *
   * @param rows is given a sink, which takes one value per type and keeps no array
   */
  void load(Table table, List<Type> types, Consumer<Consumer<@Nullable Object[]>> rows);

  /** Whether {@link #load} stores rows on a thread of its own, while its caller makes the next. */
  default boolean loadsOnOwnThread() {
    return false;
  }

  /**
   * Makes a table hold the netted sum of some weighted rows, or does nothing and returns false if
   * the engine has no quicker way than to {@link #load} them and add them up.
   *
   * @param rows each has one value per type, then its weight, then perhaps values to ignore. Rows
   *     may repeat, and weights may be 0
   */
  default boolean tryWriteChange(Table change, List<Type> types, List<@Nullable Object[]> rows) {
    return false;
  }

  /**
   * Applies a change that may delete copies which are not there, and gives the number that were. If
   * those are too few, they are left in {@code removed}. An engine that cannot does nothing.
   */
  default OptionalLong tryApply(Step.Apply apply, Table removed) {
    return OptionalLong.empty();
  }

  /**
   * Gives the first columns of the stored rows that have some values, where a null matches a null.
   * An engine that has no quicker way than a query gives none, and returns false.
   */
  default boolean tryFind(
      Table table,
      List<Type> types,
      List<Integer> columns,
      @Nullable Object[] values,
      Consumer<@Nullable Object[]> rows) {
    return false;
  }

  /**
   * Makes a new lasting table hold a change's rows, each with its weight as one more column. An
   * engine that would have to copy them does nothing, and returns false.
   */
  default boolean tryShare(Table change, int columns, Table keeper) {
    return false;
  }

  /** The processes that can load rows in this one's place, if the engine has any. */
  default Optional<Workers> workers() {
    return Optional.empty();
  }

  /** Streams a query's rows, each ending in its tally if it has one. */
  void read(Query query, Consumer<@Nullable Object[]> rows);

  long count(Table table);

  /** What a table takes, if it lies in files whose sizes the engine knows. */
  default OptionalLong fileBytes(Table table) {
    return OptionalLong.empty();
  }

  /** The size of a netted change. */
  Delta measure(Table change);

  /**
   * Says of which nodes no later transaction will read the change, so that the engine need not keep
   * it. Call it before any change is written.
   */
  default void discardChangesOf(Predicate<String> nodes) {}

  /** Lets any SQL client read a relation under its own name. */
  void expose(Relation relation);

  void conceal(Relation relation);

  /**
   * Says by which columns readers look a relation up, and by which no longer. Call it once the
   * relation's rows are written. It is only about speed, so an engine may build nothing.
   */
  default void index(Relation relation, List<DeclaredIndex> indexes) {}

  /** Lets SQL clients read an entry of the catalog, if the engine can and the name is free. */
  default void exposeEntry(EntryView view) {}

  default void concealEntry(EntryView view) {}

  /** The catalog's entries whose keys start so. A database never written to has none. */
  SortedMap<String, String> entries(String prefix);

  /** One entry of the catalog, or the empty text if there is none. */
  default String entry(String key) {
    return entries(key).getOrDefault(key, "");
  }

  /** Sets catalog entries. The empty text removes one. */
  void store(Map<String, String> entries);

  /**
   * A fingerprint of all outside Consort that decides an expression's value here, such as the last
   * digit of {@code exp}. Rows that were derived under another are built again. A program that
   * depends on its platform asks in every transaction, so only the first answer may take time.
   */
  default String platform() {
    return "";
  }

  /** As {@link #platform}, for the rules of some time zones. */
  default String zoneRules(List<String> zones) {
    return ZoneRulesProvider.getVersions(Type.UTC).lastKey();
  }

  /** What readers have saved for each other. Only for a transaction that reads. */
  Shelf shelf();

  /** Reports each later statement, in the engine's own language, before it runs. */
  void trace(Consumer<String> statements);

  void commit();

  @Override
  void close();
}
