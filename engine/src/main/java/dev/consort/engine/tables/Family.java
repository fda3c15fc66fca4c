package dev.consort.engine.tables;

import dev.consort.algebra.errors.Problem;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A table with all its partitions or children. The partitioned ones come first.
 *
 * @param treeId the top of its tree of partitions, which may lie above it, or the empty text
 * @param serverVersion as in {@code server_version_num}
 */
record Family(String rootId, String treeId, int serverVersion, List<Member> members) {
  /** Before these releases, a {@code MERGE} in a {@code WITH} could be left out of transitions. */
  private static final List<Integer> MENDED_RELEASES = List.of(150_016, 160_012, 170_008, 180_002);

  private static final int MAJOR = 10_000;

  private static final String MEMBERS =
      """
      WITH RECURSIVE family(id) AS (
        SELECT CAST(%1$s AS oid) UNION
        SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id WHERE NOT inhdetachpending)
      SELECT id, relnamespace::regnamespace || '.' || quote_ident(relname), relkind,
        relkind = 'r' AND relhassubclass OR id = %1$s AND parents IS NOT NULL,
        pg_has_role(relowner, 'USAGE'), has_table_privilege(id, 'TRIGGER'),
        parents, concat(c.xmin, ' ', relfilenode)
      FROM family, LATERAL (SELECT xmin, * FROM pg_class WHERE oid = id LIMIT 1) c,
        LATERAL (SELECT string_agg(xmin::text, ' ' ORDER BY inhparent) AS parents
          FROM pg_inherits WHERE inhrelid = id) i
      ORDER BY relkind = 'r', id""";

  /**
   * One table of the family.
   *
   * @param isShared whether a statement on some table may write rows both in and out of the family
   * @param attachment changes whenever it is attached or detached
   * @param storage changes whenever it is truncated, rewritten or altered
   */
  record Member(
      String id,
      String name,
      String kind,
      boolean isShared,
      boolean isOwned,
      boolean allowsTriggers,
      String attachment,
      String storage) {
    boolean isPartitioned() {
      return kind.equals("p");
    }
  }

  static Family of(SourceTable table) {
    String facts =
        "SELECT CAST(pg_partition_root(%s) AS oid), current_setting('server_version_num')";
    List<String> known = table.database().rows(facts.formatted(table.id())).get(0);
    return new Family(
        table.id(),
        known.get(0),
        Integer.parseInt(known.get(1)),
        table.database().rows(MEMBERS.formatted(table.id())).stream()
            .map(
                row ->
                    new Member(
                        row.get(0),
                        row.get(1),
                        row.get(2),
                        row.get(3).equals("t"),
                        row.get(4).equals("t"),
                        row.get(5).equals("t"),
                        row.get(6),
                        row.get(7)))
            .toList());
  }

  Member root() {
    return members.stream().filter(member -> member.id().equals(rootId)).findFirst().orElseThrow();
  }

  /**
   * Statement triggers are far cheaper, but fire only on the table that a statement names. And
   * their transition tables miss or double a row that a {@code MERGE} moves between partitions.
   */
  boolean logsByStatement() {
    return !root().isShared()
        && !root().isPartitioned()
        && MENDED_RELEASES.stream()
            .noneMatch(mended -> serverVersion / MAJOR == mended / MAJOR && serverVersion < mended);
  }

  /** The members' ids, as an array in SQL. */
  String ids() {
    return members.stream().map(Member::id).collect(Collectors.joining(",", "'{", "}'::oid[]"));
  }

  /** The members that hold rows. */
  List<Member> leaves() {
    return members.stream().filter(member -> !member.isPartitioned()).toList();
  }

  boolean isOwned() {
    return members.stream().allMatch(Member::isOwned);
  }

  /** Refuses views and foreign tables, on behalf of one kind of capture. */
  void requireTables(String capture) {
    for (Member member : members) {
      if (!member.isPartitioned() && !member.kind().equals("r")) {
        throw Problem.of(
                Problem.Category.UNSUPPORTED,
                "%s cannot capture %s, which is a %s"
                    .formatted(
                        capture,
                        member.name(),
                        member.kind().equals("f") ? "foreign table" : "view"))
            .withHelp("leave `capture` out, and it is compared with its last copy")
            .exception();
      }
    }
  }

  void requireTriggerPrivilege() {
    for (Member member : members) {
      if (!member.allowsTriggers()) {
        throw Problem.of(
                Problem.Category.DATABASE, "this role may not put triggers on " + member.name())
            .withHelp("grant it TRIGGER on that table, or leave `capture` out")
            .exception();
      }
    }
  }
}
