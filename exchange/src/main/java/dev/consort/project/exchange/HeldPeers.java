package dev.consort.project.exchange;

import dev.consort.project.catalog.Catalog;
import java.util.Set;
import java.util.TreeSet;

/**
 * The peers that pulls leave as they are, from when one was undone until the user releases them.
 */
public final class HeldPeers {
  private static final String KEY = "held/";

  private HeldPeers() {}

  public static Set<String> of(Catalog catalog) {
    Set<String> held = new TreeSet<>(catalog.transaction().entries(KEY).values());
    held.retainAll(catalog.program().governance().network().peers());
    return held;
  }

  public static void hold(Catalog catalog, String peer) {
    catalog.recordEntry(KEY + peer, peer);
  }

  public static void release(Catalog catalog, String peer) {
    catalog.recordEntry(KEY + peer, "");
  }
}
