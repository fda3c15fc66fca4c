package dev.consort.engine.tables;

import static dev.consort.engine.postgres.SourceDatabase.parameter;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.postgres.SourceDatabase;
import dev.consort.engine.sql.TableNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A publication of PostgreSQL, beside the tables that it should send. */
final class PublishedTables {
  private static final String PUBLICATION =
      """
      SELECT oid, p.xmin, pg_has_role(pubowner, 'USAGE'), pubinsert AND pubupdate AND pubdelete, pubviaroot,
        has_database_privilege(current_database(), 'CREATE')
      FROM (SELECT) always LEFT JOIN pg_publication p ON pubname = %s""";

  private static final String LISTED =
      """
      SELECT prrelid, relnamespace::regnamespace || '.' || quote_ident(relname), r.oid
      FROM pg_publication_rel r JOIN pg_class c ON c.oid = prrelid WHERE prpubid = %s ORDER BY 1""";

  /** Filters and lists of columns came with PostgreSQL 15, so they are asked for through JSON. */
  private static final String SENT =
      """
      SELECT c.oid, to_jsonb(t) ->> 'rowfilter' IS NOT NULL, sent
      FROM pg_publication_tables t JOIN pg_namespace n ON nspname = schemaname
        JOIN pg_class c ON relnamespace = n.oid AND relname = tablename
        LEFT JOIN jsonb_array_elements_text(nullif(to_jsonb(t) -> 'attnames', 'null')) sent ON true
      WHERE pubname = %s AND c.oid = ANY (%s)""";

  /**
   * A partitioned table with no primary key counts, as its next partition would have no identity.
   * It also runs inside migrations, so it avoids pg_partition_tree, which locks each partition.
   */
  private static final String ENDANGERED =
      """
      SELECT t.relnamespace::regnamespace || '.' || quote_ident(t.relname) AS name, pubname
      FROM pg_publication p JOIN pg_publication_rel ON prpubid = p.oid JOIN pg_class t ON t.oid = prrelid
      WHERE %s AND (t.relkind = 'p' AND NOT EXISTS (
        SELECT FROM pg_index WHERE indrelid = t.oid AND indisprimary AND indimmediate) OR EXISTS (
        WITH RECURSIVE tree(id) AS (
          SELECT t.oid UNION ALL SELECT inhrelid FROM pg_inherits, tree WHERE inhparent = id AND t.relkind = 'p')
        SELECT FROM pg_class c WHERE c.oid = ANY (ARRAY(TABLE tree)) AND c.relkind = 'r' AND CASE c.relreplident
          WHEN 'f' THEN %s
          ELSE NOT EXISTS (SELECT FROM pg_index i WHERE %s) END))""";

  private static final int LISTS_SCHEMAS = 150_000;

  private final SourceDatabase database;
  private final String name;
  private final List<String> facts;
  private final List<List<String>> listed;

  PublishedTables(SourceDatabase database, String name) {
    this.database = database;
    this.name = name;
    this.facts = database.rows(PUBLICATION.formatted(parameter(name))).get(0);
    this.listed = exists() ? database.rows(LISTED.formatted(id())) : List.of();
  }

  /** The empty text if it is not there. */
  String id() {
    return facts.get(0);
  }

  boolean exists() {
    return !id().isEmpty();
  }

  boolean isOwned() {
    return facts.get(2).equals("t");
  }

  /** Changes whenever some of a table's changes may have gone unpublished. */
  String coverage(ReplicatedTable table) {
    Family family = table.family();
    String query =
        """
        SELECT oid FROM pg_publication_rel WHERE prpubid = %1$s
          AND (prrelid = ANY (%2$s) OR prrelid IN (SELECT pg_partition_ancestors(%3$s)))"""
            + (family.serverVersion() < LISTS_SCHEMAS
                ? ""
                : " UNION ALL SELECT oid FROM pg_publication_namespace WHERE pnpubid = %1$s");
    return exists()
        ? facts.subList(0, 2)
            + " "
            + family.rootId()
            + database.rows(query.formatted(id(), family.ids(), family.rootId()) + " ORDER BY 1")
        : "";
  }

  /** The members to add, if all of a table is to be sent. It fails if adding would not do. */
  List<Family.Member> lacking(ReplicatedTable table) {
    if (!exists()) {
      return table.toPublish();
    }
    if (!facts.get(3).equals("t")) {
      throw unfit(
          "leaves out some kinds of change", "SET (publish = 'insert, update, delete, truncate')");
    }
    if (facts.get(4).equals("t") && !table.family().treeId().isEmpty()) {
      throw unfit(
          "does not say which partition changed", "SET (publish_via_partition_root = false)");
    }
    Map<String, List<List<String>>> sent =
        database.rows(SENT.formatted(parameter(name), table.family().ids())).stream()
            .collect(Collectors.groupingBy(row -> row.get(0)));
    List<Family.Member> lacking = new ArrayList<>();
    for (Family.Member leaf : table.family().leaves()) {
      List<List<String>> rows = sent.get(leaf.id());
      if (rows == null) {
        lacking.add(leaf);
      } else {
        requireWhole(leaf, rows, table.neededOf(leaf));
      }
    }
    return lacking.isEmpty() || table.toPublish().containsAll(lacking)
        ? lacking
        : table.toPublish();
  }

  /** The names of the tables that it lists and should not. */
  List<String> strays(List<ReplicatedTable> tables) {
    Set<String> wanted =
        tables.stream()
            .flatMap(
                table ->
                    Stream.concat(table.toPublish().stream(), table.family().leaves().stream()))
            .map(Family.Member::id)
            .collect(Collectors.toSet());
    return listed.stream()
        .filter(row -> !wanted.contains(row.get(0)))
        .map(row -> row.get(1))
        .toList();
  }

  /** The names of those whose updates fail because they are listed and have lost their identity. */
  static List<String> endangered(SourceDatabase database, String name) {
    return database
        .rows(
            endangeredWhere("pubname = " + parameter(name) + " AND pg_has_role(pubowner, 'USAGE')"))
        .stream()
        .map(row -> row.get(0))
        .toList();
  }

  /** A query for each such table's {@code name}, and {@code pubname}, in some publications. */
  static String endangeredWhere(String condition) {
    return ENDANGERED.formatted(
        condition,
        ReplicatedTable.HAS_VIRTUAL_COLUMN,
        ReplicatedTable.IS_IDENTITY.replace('\n', ' '));
  }

  boolean mayAdd(List<Family.Member> members) {
    return (exists() ? isOwned() : facts.get(5).equals("t"))
        && members.stream().allMatch(Family.Member::isOwned);
  }

  /** The statement that adds tables, and that makes the publication if need be. */
  String adding(List<Family.Member> members, int serverVersion) {
    String tables = only(members.stream().map(Family.Member::name).toList());
    if (exists()) {
      return "ALTER PUBLICATION " + spelled(name) + " ADD TABLE " + tables;
    }
    return "CREATE PUBLICATION "
        + spelled(name)
        + (members.isEmpty() ? "" : " FOR TABLE " + tables)
        + (serverVersion < ReplicatedTable.SENDS_GENERATED_COLUMNS
            ? ""
            : " WITH (publish_generated_columns = stored)");
  }

  static String dropping(String name, List<String> tables) {
    return "ALTER PUBLICATION " + spelled(name) + " DROP TABLE " + only(tables);
  }

  private void requireWhole(Family.Member leaf, List<List<String>> rows, List<String> needed) {
    List<String> columns = rows.stream().map(row -> row.get(2)).toList();
    String lacks =
        rows.get(0).get(1).equals("t")
            ? "some rows"
            : needed.stream()
                .filter(column -> !columns.equals(List.of("")) && !columns.contains(column))
                .map(column -> "the column `" + column + "`")
                .findFirst()
                .orElse("");
    if (!lacks.isEmpty()) {
      throw Problem.of(
              Problem.Category.DATABASE,
              "the publication `%s` leaves out %s of %s".formatted(name, lacks, leaf.name()))
          .withHelp(
              "publish that table with no WHERE and with all its columns, or name another publication")
          .exception();
    }
  }

  private ConsortException unfit(String fault, String alteration) {
    return Problem.of(Problem.Category.DATABASE, "the publication `" + name + "` " + fault)
        .withHelp("as its owner, run: ALTER PUBLICATION " + spelled(name) + " " + alteration)
        .exception();
  }

  private static String only(List<String> tables) {
    return tables.stream().map("ONLY "::concat).collect(Collectors.joining(", "));
  }

  private static String spelled(String name) {
    return TableNames.quote(name);
  }
}
