package dev.consort.engine.sql;

import dev.consort.algebra.Digests;
import dev.consort.algebra.Table;
import java.util.regex.Pattern;

/** Names for stored tables that every engine accepts, whatever the node is called. */
public final class TableNames {
  private static final Pattern PLAIN = Pattern.compile("[a-z0-9_#]+\\$[a-z0-9_]+");

  /** Leaves room below PostgreSQL's 63 bytes for an engine's own suffix. */
  private static final int LONGEST = 56;

  private static final int READABLE = 24;

  private TableNames() {}

  /** Never a name that a user's relation can have, since it holds a {@code $}. */
  public static String of(Table table) {
    String name = table.node() + "$" + table.part();
    if (name.length() <= LONGEST && PLAIN.matcher(name).matches()) {
      return name;
    }
    String readable =
        name.substring(0, Math.min(READABLE, name.length())).replaceAll("[^a-z0-9_]", "_");
    return readable + "$$" + Digests.of(table.node() + "\0" + table.part()).substring(0, READABLE);
  }

  public static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }
}
