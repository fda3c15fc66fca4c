package dev.consort.project.peers;

import static dev.consort.project.peers.NetworkModel.PEERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.consort.project.Change;
import dev.consort.project.peers.NetworkModel.Distrust;
import dev.consort.project.peers.NetworkModel.Row;
import dev.consort.project.peers.NetworkModel.Rule;
import dev.consort.project.random.Seeds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Edits, publications and pulls in any order. Once all is exchanged, each peer agrees with the
 * model.
 */
class RandomNetworksTest {
  @TestFactory
  Stream<DynamicTest> everyPeerEndsWithTheWholeNetworksRows(@TempDir Path scratch) {
    return Seeds.tests(2, scratch, (seed, folder) -> new Run(seed, false).run(folder));
  }

  @TestFactory
  Stream<DynamicTest> soItDoesWithKeysInCycles(@TempDir Path scratch) {
    return Seeds.tests(2, scratch, (seed, folder) -> new Run(seed, true).run(folder));
  }

  private static final class Run {
    private final Random random;
    private final boolean hasKeys;
    private final NetworkModel model = new NetworkModel();
    private final Map<String, Lab> labs = new TreeMap<>();

    Run(long seed, boolean hasKeys) {
      this.hasKeys = hasKeys;
      random = new Random(seed * 104_729 + 3);
    }

    void run(Path root) {
      for (String peer : PEERS) {
        model.rules.add(new Rule(peer + ".own", peer + ".p", peer + ".s", null, false));
        addRule(peer);
        addRule(peer);
      }
      if (hasKeys) {
        PEERS.forEach(this::prefer);
        prefer("a.p");
        model.rules.add(new Rule("a.back", "a.p", "b.p", null, false));
        model.rules.add(new Rule("b.back", "b.p", "a.p", null, false));
        model.keyed.addAll(List.of("a.p", pick(List.of("a.p", "b.p", "b.p", "c.p"))));
      }
      try {
        PEERS.forEach(
            peer ->
                labs.put(
                    peer,
                    hasKeys
                        ? Lab.inMemory(root, peer, model.program(peer))
                        : Lab.in(root, peer, model.program(peer))));
        PEERS.forEach(peer -> changeData(peer, 4));
        for (int round = 0; round < 2; round++) {
          IntStream.range(0, 9).forEach(step -> act(pick(PEERS)));
          labs.values().forEach(Lab::publish);
          labs.values().forEach(this::pullAndCompare);
        }
      } finally {
        labs.values().forEach(Lab::close);
      }
    }

    private void act(String peer) {
      switch (random.nextInt(6)) {
        case 0 -> changeData(peer, 2);
        case 1 -> labs.get(peer).publish();
        case 2 -> labs.get(peer).pull();
        default -> {
          edit(peer);
          keepOneAcceptancePerKey(peer);
          labs.get(peer).edit(model.program(peer));
        }
      }
    }

    private void edit(String peer) {
      String other = pick(PEERS.stream().filter(each -> !each.equals(peer)).toList());
      Row row = new Row(peer + pick(List.of(".s", ".p", ".q")), pair());
      switch (random.nextInt(hasKeys ? 8 : 6)) {
        case 6 -> prefer(peer + pick(List.of("", ".p", ".q")));
        case 7 -> model.keyed.add(peer + pick(List.of(".p", ".q")));
        case 0 -> addRule(peer);
        case 1 ->
            model.rules.stream()
                .filter(rule -> rule.label().startsWith(peer + ".m"))
                .findFirst()
                .ifPresent(model.rules::remove);
        case 2 ->
            model.shuns.merge(
                peer, pick(List.of(other, NetworkModel.provider(peer))), (old, fresh) -> null);
        case 3 ->
            ((random.nextBoolean() && !model.rejected.contains(row)) || model.accepted.contains(row)
                    ? model.accepted
                    : model.rejected)
                .add(row);
        default -> {
          boolean ofPeer = random.nextBoolean();
          model.distrusts.add(
              new Distrust(
                  peer + pick(List.of(".p", ".q")),
                  ofPeer,
                  ofPeer ? other : pick(PEERS) + ".own",
                  random.nextInt(3)));
        }
      }
    }

    private void prefer(String subject) {
      List<String> order =
          new ArrayList<>(
              PEERS.stream()
                  .flatMap(each -> Stream.of(each, NetworkModel.provider(each)))
                  .toList());
      order.remove(NetworkModel.author(subject));
      Collections.shuffle(order, random);
      model.preferred.put(subject, order.subList(0, 3 + random.nextInt(3)));
    }

    private void keepOneAcceptancePerKey(String peer) {
      Set<List<Object>> taken = new HashSet<>();
      model.accepted.removeIf(
          row ->
              row.relation().startsWith(peer)
                  && model.keyed.contains(row.relation())
                  && !taken.add(List.of(row.relation(), row.pair().get(0))));
    }

    private void addRule(String peer) {
      int shape = random.nextInt(4);
      String second = shape == 0 ? anyRelation() : shape == 1 ? pick(PEERS) + ".s" : null;
      model.rules.add(
          new Rule(
              peer + ".m" + random.nextInt(1_000_000),
              peer + pick(List.of(".p", ".q")),
              anyRelation(),
              second,
              shape == 1));
    }

    private void changeData(String peer, int insertions) {
      List<Change> changes = new ArrayList<>();
      model.data.stream()
          .filter(row -> row.relation().equals(peer + ".s"))
          .findFirst()
          .ifPresent(
              row -> {
                model.data.remove(row);
                changes.add(Change.delete("s", row.pair().toArray()));
              });
      for (int index = 0; index < insertions; index++) {
        Row row = new Row(peer + ".s", pair());
        model.data.add(row);
        changes.add(Change.insert("s", row.pair().toArray()));
      }
      labs.get(peer).apply(changes.toArray(Change[]::new));
    }

    private void pullAndCompare(Lab lab) {
      long open = lab.pull().openConflicts();
      Map<String, List<String>> expected = model.evaluate();
      Map<String, List<String>> found = new TreeMap<>();
      expected
          .keySet()
          .forEach(
              name ->
                  found.put(
                      name, lab.rows(name.startsWith(lab.name()) ? name.substring(2) : name)));
      assertThat(found)
          .as(
              () ->
                  lab.name()
                      + "\n"
                      + PEERS.stream().map(model::program).collect(Collectors.joining("\n\n"))
                      + "\n"
                      + model.data)
          .isEqualTo(expected);
      assertThat(open).isEqualTo(model.openConflicts.get(lab.name()));
      lab.assertProofsHoldOnlyPresentRows("p");
    }

    private String anyRelation() {
      return pick(PEERS) + pick(List.of(".s", ".p", ".p", ".q"));
    }

    private List<Long> pair() {
      return List.of((long) random.nextInt(4), (long) random.nextInt(4));
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
