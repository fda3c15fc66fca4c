package dev.consort.cli.faults;

import java.util.List;

/** Each command that writes, with something for it to do in a {@link Site}. */
enum Write {
  INIT("init"),
  FIRST_SYNC("sync"),
  SYNC_DATA("sync", "--strategy", "incremental"),
  SYNC_EDIT("sync"),
  REFRESH("refresh", "--strategy", "recompute"),
  INSERT("insert", "link", "links.csv"),
  DELETE("delete", "link(parent: 3)", "note(id: 1)"),
  APPLY("apply", "changes.jsonl"),
  ACCEPT("accept", "edge(5000, 9)"),
  REJECT("reject", "edge(9, _)"),
  FORGET("forget", "edge(7, _)"),
  PUBLISH("publish"),
  PULL("pull"),
  EXPORT("export", "saved"),
  QUERY("query", "SELECT above, count(*) FROM ancestor GROUP BY above");

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> words;

  Write(String... words) {
    this.words = List.of(words);
  }

  String[] arguments() {
    return words.toArray(String[]::new);
  }
}
