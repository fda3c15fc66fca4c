package dev.consort.engine.tables;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Type;
import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.engine.replication.StreamMessage.RowChange;
import dev.consort.engine.replication.TableLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A source's table as logical replication can follow it. It outlives the snapshot in which it was
 * inspected, and is then for one thread at a time.
 */
public final class ReplicatedTable {
  static final int SENDS_GENERATED_COLUMNS = 180_000;

  /** Whether the index {@code i} is the replica identity of the table {@code c}. */
  static final String IS_IDENTITY =
      """
      i.indrelid = c.oid AND indisvalid AND indimmediate
        AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END""";

  /**
   * Whether the table {@code c} has one. If its identity is {@code FULL}, it must not be published.
   */
  static final String HAS_VIRTUAL_COLUMN =
      "EXISTS (SELECT FROM pg_attribute v WHERE v.attrelid = c.oid AND v.attgenerated = 'v' AND NOT v.attisdropped)";

  /** One row per column of each member's key, or one for a member without. */
  private static final String KEYS =
      """
      SELECT c.oid, relfilenode, relpersistence = 'p', relreplident = 'f', attname,
        atttypid IN (20, 21, 23), attgenerated <> '', a.xmin, indisprimary, atttypid >= 16384,
        %s, %s AND EXISTS (SELECT FROM pg_attribute m WHERE m.attrelid = c.oid AND m.atthasmissing)
      FROM pg_class c LEFT JOIN pg_index i ON %s
        LEFT JOIN pg_attribute a ON attrelid = c.oid AND attnum = ANY ((indkey::int2[])[:indnkeyatts - 1])
      WHERE c.oid = ANY (%s) ORDER BY c.oid, attnum""";

  /** The columns that the stream leaves out, or prints otherwise than a load reads them. */
  private static final String UNSENT =
      """
      SELECT attname, attgenerated FROM pg_attribute WHERE attrelid = ANY (%s) AND NOT attisdropped AND (
        attgenerated = 'v' OR attgenerated = 's' AND %s OR atttypid = 'xml'::regtype OR atttypid >= 16384 AND EXISTS (
          SELECT FROM pg_cast WHERE castsource = atttypid AND casttarget = 'text'::regtype AND castmethod = 'f'))""";

  private final SourceTable table;
  private final Family family;
  private final Map<Long, RowKey> keys = new TreeMap<>();
  private final Map<Long, RowDecoder> decoders = new HashMap<>();
  private final List<Family.Member> toPublish;
  private final String version;

  /** One column of a member's replica identity, beside facts about that member. */
  private record KeyPart(List<String> row) {
    boolean isLogged() {
      return row.get(2).equals("t");
    }

    boolean isOfWholeRow() {
      return row.get(3).equals("t");
    }

    String column() {
      return row.get(4);
    }

    boolean isInteger() {
      return row.get(5).equals("t");
    }

    boolean isGenerated() {
      return row.get(6).equals("t");
    }

    boolean isPrimary() {
      return row.get(8).equals("t");
    }

    boolean isOfUsersType() {
      return row.get(9).equals("t");
    }

    boolean isBesideVirtualColumn() {
      return row.get(10).equals("t");
    }

    boolean isBesideOmittedDefault() {
      return row.get(11).equals("t");
    }
  }

  private ReplicatedTable(SourceTable table) {
    this.table = table;
    this.family = Family.of(table);
    family.requireTables("replication");
    requireColumnsSent();
    Map<String, List<KeyPart>> parts = new TreeMap<>();
    for (List<String> row :
        table
            .database()
            .rows(KEYS.formatted(HAS_VIRTUAL_COLUMN, omitsDefaults(), IS_IDENTITY, family.ids()))) {
      parts.computeIfAbsent(row.get(0), unused -> new ArrayList<>()).add(new KeyPart(row));
    }
    List<String> rootColumns =
        TableColumn.of(table.database(), table.id()).stream().map(TableColumn::name).toList();
    for (Family.Member leaf : family.leaves()) {
      RowKey key = key(leaf, Objects.requireNonNull(parts.get(leaf.id())), rootColumns);
      keys.put(key.table(), key);
    }
    // Only a primary key gives a later partition the identity without which its updates would fail.
    boolean coversLaterPartitions =
        family.root().isPartitioned()
            && Objects.requireNonNull(parts.get(table.id())).get(0).isPrimary();
    this.toPublish = coversLaterPartitions ? List.of(family.root()) : family.leaves();
    this.version = version(parts);
    table.numberBy(RowKey.numbering(keys.values()));
  }

  /** Fails if the table cannot be followed. Rows that it then copies end in their keys' numbers. */
  public static ReplicatedTable inspect(SourceTable table) {
    return table.call(() -> new ReplicatedTable(table));
  }

  public String name() {
    return table.name();
  }

  public List<String> notes() {
    return table.notes();
  }

  /** Stays the same only while the stream tells of every change to the rows. */
  public String version() {
    return version;
  }

  /** Whether changes that the stream gives for this id are the source's. */
  public boolean includes(long tableId) {
    return keys.containsKey(tableId);
  }

  /** Throws a {@link StreamDoubt} if the change cannot be read as declared. */
  public RowEdit read(RowChange change) {
    TableLayout layout = change.table();
    RowDecoder decoder = decoders.get(layout.id());
    if (decoder == null || !decoder.reads(layout)) {
      RowKey key = Objects.requireNonNull(keys.get(layout.id()));
      decoder = new RowDecoder(layout, key, table.columns(), table.width(), table.unread());
      decoders.put(layout.id(), decoder);
    }
    return decoder.read(change);
  }

  public void addTo(TableWatch.Subjects watched) {
    watched.add(table, family);
  }

  SourceTable table() {
    return table;
  }

  Family family() {
    return family;
  }

  List<Family.Member> toPublish() {
    return toPublish;
  }

  /** The names of the columns that must be sent for one member. */
  List<String> neededOf(Family.Member leaf) {
    return Stream.concat(
            table.columns().stream().map(column -> column.from().name()),
            Objects.requireNonNull(keys.get(Long.valueOf(leaf.id()))).columns().stream())
        .toList();
  }

  private String version(Map<String, List<KeyPart>> parts) {
    boolean hasUsersTypes =
        table.columns().stream().anyMatch(column -> !column.from().isBuiltIn())
            || parts.values().stream().flatMap(List::stream).anyMatch(KeyPart::isOfUsersType);
    String types = hasUsersTypes ? Capture.USERS_TYPES : "";
    return Digests.of(
        String.join(
            "\0",
            table.id(),
            parts.values().stream().flatMap(List::stream).map(KeyPart::row).toList().toString(),
            family.members().stream().map(Family.Member::attachment).toList().toString(),
            table.each(
                column ->
                    "%s %s %s %s"
                        .formatted(
                            column.position(),
                            column.from().name(),
                            column.from().version(),
                            column.type())),
            table.database().rows("SELECT current_setting('lc_monetary')" + types).toString()));
  }

  private RowKey key(Family.Member leaf, List<KeyPart> parts, List<String> rootColumns) {
    KeyPart first = parts.get(0);
    if (!first.isLogged()) {
      throw refusal(
          leaf.name() + ", which is not logged",
          "run `ALTER TABLE " + leaf.name() + " SET LOGGED`, or use");
    }
    if (first.isOfWholeRow() && first.isBesideVirtualColumn()) {
      throw refusal(
          leaf.name() + ", whose replica identity has a virtual column: its updates would fail",
          "give it a primary key and run `ALTER TABLE "
              + leaf.name()
              + " REPLICA IDENTITY DEFAULT`, or use");
    }
    if (first.isOfWholeRow() && first.isBesideOmittedDefault()) {
      throw refusal(
          leaf.name()
              + ", since this release of PostgreSQL sends null for the default of an added column",
          "update PostgreSQL, or run `VACUUM FULL " + leaf.name() + "`, or use");
    }
    String toWholeRows = "run `ALTER TABLE " + leaf.name() + " REPLICA IDENTITY FULL`, or use";
    if (!first.isOfWholeRow() && first.column().isEmpty()) {
      throw refusal(
          leaf.name() + ", which has no replica identity: its updates and deletions would fail",
          "give it a primary key that is not deferrable, or " + toWholeRows);
    }
    List<KeyPart> key = first.isOfWholeRow() ? List.of() : parts;
    for (KeyPart part : key) {
      if ((part.isGenerated() && family.serverVersion() < SENDS_GENERATED_COLUMNS)
          || !rootColumns.contains(part.column())) {
        throw refusal(
            "%s by its key `%s`, which is %s"
                .formatted(
                    leaf.name(),
                    part.column(),
                    part.isGenerated() ? "generated" : "no column of " + name()),
            toWholeRows);
      }
    }
    return new RowKey(
        Long.parseLong(leaf.id()),
        key.stream().map(KeyPart::column).sorted().toList(),
        key.size() == 1 && first.isInteger(),
        family.members().size() > 1);
  }

  /**
   * Before 15.6 and 16.2, an old row that is sent whole lacks the columns added since its write.
   */
  private boolean omitsDefaults() {
    int release = family.serverVersion();
    return (release >= 150_000 && release < 150_006) || (release >= 160_000 && release < 160_002);
  }

  private void requireColumnsSent() {
    boolean lacksGenerated = family.serverVersion() < SENDS_GENERATED_COLUMNS;
    for (List<String> row : table.database().rows(UNSENT.formatted(family.ids(), lacksGenerated))) {
      // A type that is only carried is loaded as it prints, and so as it is sent.
      if (table.columns().stream()
          .filter(column -> !row.get(1).isEmpty() || column.type().kind() != Type.Kind.FOREIGN)
          .anyMatch(column -> column.from().name().equals(row.get(0)))) {
        String why =
            switch (row.get(1)) {
              case "v" -> "a virtual column is never sent";
              case "s" -> "a generated column is sent only from PostgreSQL 18";
              default -> "it is not sent as it is cast to text";
            };
        throw Problem.of(
                Problem.Category.UNSUPPORTED,
                "replication cannot follow the column `%s` of %s: %s"
                    .formatted(row.get(0), name(), why))
            .withHelp("list the source's columns without that one, or leave `capture` out")
            .exception();
      }
    }
  }

  private static ConsortException refusal(String what, String remedy) {
    return Problem.of(Problem.Category.UNSUPPORTED, "replication cannot follow " + what)
        .withHelp(remedy + " `capture = \"triggers\"`")
        .exception();
  }
}
