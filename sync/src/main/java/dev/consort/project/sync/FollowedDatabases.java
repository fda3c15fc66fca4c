package dev.consort.project.sync;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The links that this process keeps open, by the {@code database} option of their sources. */
public final class FollowedDatabases {
  private final Map<String, DatabaseLink> links = new ConcurrentHashMap<>();

  /** From now on, each write that reads this database's tables goes through the same link. */
  public DatabaseLink follow(String database) {
    return links.computeIfAbsent(database, unused -> new DatabaseLink(true));
  }

  /** Call it with the turn to write. */
  public void stopAll() {
    links.values().forEach(DatabaseLink::close);
    links.clear();
  }

  public boolean isEmpty() {
    return links.isEmpty();
  }

  /** Close it after use, unless it {@link DatabaseLink#isFollowed}. */
  DatabaseLink linkTo(String database) {
    DatabaseLink followed = links.get(database);
    return followed == null ? new DatabaseLink(false) : followed;
  }
}
