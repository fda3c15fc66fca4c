package dev.consort.engine.tables;

import dev.consort.engine.sql.TableNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The triggers that call a capture's function, beside those that should.
 *
 * <p>Each table of the family has a row trigger, which partitions inherit. Where statement triggers
 * can do the work there are three of those too, and the row trigger is only for the writes that
 * they miss: logical replication and other sessions in the replica role. Only a table's owner can
 * make a trigger fire in that role.
 */
record Triggers(Family family, String prefix, List<Trigger> found) {
  private static final String ROW = "$row";
  private static final String FOUND =
      """
      SELECT tgrelid, tgname, tgenabled, xmin, tgtype = 29 AND tgqual IS NULL AND tgattr::text = '',
        tgparentid <> 0
      FROM pg_trigger WHERE tgfoid = %s ORDER BY 1, 2""";

  private record Event(String name, String transitions) {}

  private static final List<Event> EVENTS =
      List.of(
          new Event("insert", "NEW TABLE added"),
          new Event("update", "OLD TABLE removed NEW TABLE added"),
          new Event("delete", "OLD TABLE removed"));

  /** A trigger as the catalog has it. Its version changes when it is disabled, even briefly. */
  record Trigger(
      String table,
      String name,
      String firing,
      String version,
      boolean seesEveryRow,
      boolean isInherited) {

    /** Stored seals are digests of this text, so it must not depend on how Java prints a record. */
    @Override
    public String toString() {
      return "Trigger[table=%s, name=%s, firing=%s, version=%s, seesEveryRow=%s, isInherited=%s]"
          .formatted(table, name, firing, version, seesEveryRow, isInherited);
    }
  }

  static Triggers of(SourceTable table, Family family, String prefix, String functionId) {
    return new Triggers(
        family,
        prefix,
        table.database().rows(FOUND.formatted(functionId)).stream()
            .map(
                row ->
                    new Trigger(
                        row.get(0),
                        row.get(1),
                        row.get(2),
                        row.get(3),
                        row.get(4).equals("t"),
                        row.get(5).equals("t")))
            .toList());
  }

  /** Changes with any trigger, except as partitions come and go or the owner enables one. */
  String shape() {
    return found.stream()
        .filter(each -> !each.isInherited())
        .map(each -> isRow(each) ? each.table() + each.seesEveryRow() : each.toString())
        .toList()
        .toString();
  }

  /** Whether some are on tables that have left the family, or have been renamed. */
  boolean hasStrays() {
    List<String> tables = family.members().stream().map(Family.Member::id).toList();
    List<String> names = new ArrayList<>(List.of(prefix + ROW));
    if (family.logsByStatement()) {
      EVENTS.forEach(event -> names.add(prefix + "$" + event.name()));
    }
    return found.stream()
        .anyMatch(each -> !tables.contains(each.table()) || !names.contains(each.name()));
  }

  /** What the owner must still run for no write to be missed. */
  Optional<String> ownersStatement() {
    return family.members().stream()
        .filter(member -> rowTrigger(member).filter(this::fires).isEmpty())
        .findFirst()
        .map(this::enabling);
  }

  /** Statements that put every trigger in place, and wait for all who are writing to the family. */
  List<String> creation(String function) {
    List<String> statements = new ArrayList<>();
    String template = "CREATE OR REPLACE TRIGGER %s AFTER %s ON %s %s EXECUTE FUNCTION %s()";
    // Replacing the row trigger would undo what its owner enabled.
    boolean keepsRowTrigger =
        family.logsByStatement()
            && !family.isOwned()
            && !hasStrays()
            && rowTrigger(family.root()).isPresent();
    for (Family.Member member : family.members()) {
      boolean inheritsIt = family.root().isPartitioned() && !member.equals(family.root());
      if (!keepsRowTrigger && !inheritsIt) {
        statements.add(
            template.formatted(
                quoted(ROW),
                "INSERT OR UPDATE OR DELETE",
                member.name(),
                "FOR EACH ROW",
                function));
      }
      for (Event event : family.logsByStatement() ? EVENTS : List.<Event>of()) {
        statements.add(
            template.formatted(
                quoted("$" + event.name()),
                event.name(),
                member.name(),
                "REFERENCING " + event.transitions(),
                function));
      }
    }
    if (family.isOwned()) {
      family.members().forEach(member -> statements.add(enabling(member)));
    }
    return statements;
  }

  private Optional<Trigger> rowTrigger(Family.Member member) {
    return found.stream()
        .filter(each -> each.table().equals(member.id()) && isRow(each) && each.seesEveryRow())
        .findFirst();
  }

  private boolean isRow(Trigger trigger) {
    return trigger.name().equals(prefix + ROW);
  }

  private boolean fires(Trigger trigger) {
    return trigger.firing().equals("A")
        || (trigger.firing().equals("R") && family.logsByStatement());
  }

  private String enabling(Family.Member member) {
    return "ALTER TABLE %s ENABLE %s TRIGGER %s"
        .formatted(member.name(), family.logsByStatement() ? "REPLICA" : "ALWAYS", quoted(ROW));
  }

  private String quoted(String suffix) {
    return TableNames.quote(prefix + suffix);
  }
}
