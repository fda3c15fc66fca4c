package dev.consort.wire.session;

import dev.consort.wire.errors.SqlState;
import dev.consort.wire.execution.PreparedSql;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A session's prepared statements and portals. Of each, the one with no name is replaced freely.
 */
final class NamedObjects {
  private static final int MOST = 10_000;

  private final Map<String, PreparedSql> statements = new HashMap<>();
  private final Map<String, Portal> portals = new HashMap<>();

  PreparedSql statement(String name) {
    PreparedSql statement = statements.get(name);
    if (statement == null) {
      throw SqlState.UNKNOWN_STATEMENT.saying("prepared statement \"" + name + "\" does not exist");
    }
    return statement;
  }

  Portal portal(String name) {
    Portal portal = portals.get(name);
    if (portal == null) {
      throw SqlState.UNKNOWN_CURSOR.saying("cursor \"" + name + "\" does not exist");
    }
    return portal;
  }

  void add(String name, PreparedSql statement) {
    requireRoom(statements, name, SqlState.DUPLICATE_STATEMENT, "prepared statement");
    statements.put(name, statement);
  }

  void add(String name, Portal portal) {
    requireRoom(portals, name, SqlState.DUPLICATE_CURSOR, "cursor");
    closePortal(name);
    portals.put(name, portal);
  }

  void closeStatement(String name) {
    statements.remove(name);
  }

  void closeStatements() {
    statements.clear();
  }

  void closePortal(String name) {
    Portal portal = portals.remove(name);
    if (portal != null) {
      portal.close();
    }
  }

  void closePortals(Predicate<Portal> which) {
    for (Iterator<Portal> open = portals.values().iterator(); open.hasNext(); ) {
      Portal portal = open.next();
      if (which.test(portal)) {
        portal.close();
        open.remove();
      }
    }
  }

  private static void requireRoom(Map<String, ?> named, String name, SqlState taken, String what) {
    if (!name.isEmpty() && named.containsKey(name)) {
      throw taken.saying(what + " \"" + name + "\" already exists");
    } else if (!name.isEmpty() && named.size() >= MOST) {
      throw SqlState.LIMIT.saying("a session may have at most " + MOST + " " + what + "s");
    }
  }
}
