package dev.consort.project.sync;

import dev.consort.algebra.Node;
import dev.consort.algebra.Table;
import dev.consort.algebra.plan.Query;
import dev.consort.planner.costs.Profile;
import dev.consort.planner.costs.Profiles;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets the planner profile stored tables during a write, and keeps what it learns. */
final class Sampling implements Profiles.Database {
  private final Update update;
  private final java.util.function.Function<Table, Optional<Table>> places;
  private final Map<String, Map<String, Profile>> known;
  private final Profiles profiles;

  /** {@code places} says where a table can be read, if anywhere. */
  Sampling(Update update, java.util.function.Function<Table, Optional<Table>> places) {
    this.update = update;
    this.places = places;
    this.known = update.catalog().profiles();
    Map<String, Map<String, Profile>> valid = new TreeMap<>(update.renaming().ofKeys(known));
    Map<String, Node> nodes = update.program().nodes();
    valid
        .keySet()
        .removeIf(
            name -> !nodes.containsKey(name) || !update.situation().keepsShape(nodes.get(name)));
    this.profiles = new Profiles(this, valid);
  }

  Profiles profiles() {
    return profiles;
  }

  @Override
  public Optional<Table> locate(Table table) {
    return places.apply(table);
  }

  @Override
  public void read(Query query, Consumer<@Nullable Object[]> rows) {
    update.transaction().read(query, rows);
  }

  void save() {
    Map<String, Map<String, Profile>> lasting = new TreeMap<>(profiles.all());
    lasting.keySet().retainAll(update.program().nodes().keySet());
    if (!lasting.equals(known)) {
      update.catalog().recordProfiles(lasting);
    }
  }
}
