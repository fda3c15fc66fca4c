package dev.consort.engine.replication;

import java.util.Arrays;

/** The transactions that one snapshot of a server sees, from {@code pg_current_snapshot()}. */
public final class SeenTransactions {
  public static final String QUERY = "pg_current_snapshot()";

  private final String text;
  private final long firstUnseen;
  private final long[] running;

  /** Reads the server's form, such as {@code 10:20:10,14,15}. */
  public SeenTransactions(String text) {
    String[] parts = text.split(":", -1);
    String[] listed = parts[2].isEmpty() ? new String[0] : parts[2].split(",", -1);
    this.text = text;
    this.firstUnseen = Long.parseLong(parts[1]);
    this.running = new long[listed.length];
    Arrays.setAll(running, index -> Long.parseLong(listed[index]));
  }

  /** The stream gives only the low half of an id, which is taken to lie near the snapshot's. */
  boolean contains(int committed) {
    int distance = committed - (int) firstUnseen;
    return distance < 0 && Arrays.binarySearch(running, firstUnseen + distance) < 0;
  }

  @Override
  public String toString() {
    return text;
  }
}
