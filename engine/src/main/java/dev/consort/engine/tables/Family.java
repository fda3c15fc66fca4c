package dev.consort.engine.tables;

import dev.consort.algebra.errors.Problem;
import java.util.List;

/** A table with all its partitions or children. The partitioned ones come first. */
record Family(String rootId, List<Member> members) {
  private static final String MEMBERS =
      """
      WITH RECURSIVE family(id) AS (
        SELECT CAST(%1$s AS oid) UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id)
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
    return new Family(
        table.id(),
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

  /** Statement triggers are far cheaper, but fire only on the table that a statement names. */
  boolean logsByStatement() {
    return members.stream().noneMatch(Member::isShared);
  }

  boolean isOwned() {
    return members.stream().allMatch(Member::isOwned);
  }

  void requireCapturable() {
    for (Member member : members) {
      if (!member.isPartitioned() && !member.kind().equals("r")) {
        throw Problem.of(
                Problem.Category.UNSUPPORTED,
                "triggers cannot capture %s, which is a %s"
                    .formatted(member.name(), member.kind().equals("f") ? "foreign table" : "view"))
            .withHelp("leave `capture` out, and it is compared with its last copy")
            .exception();
      }
      if (!member.allowsTriggers()) {
        throw Problem.of(
                Problem.Category.DATABASE, "this role may not put triggers on " + member.name())
            .withHelp("grant it TRIGGER on that table, or leave `capture` out")
            .exception();
      }
    }
  }
}
