package dev.consort.project.trust;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Settles the keys of some relations that read each other, by writing out every derivation and
 * every pair of rivals as a ground program. Rows are pairs, and a negative number is an unknown.
 */
public final class NaiveKeys {
  /** The trees of one row that rest on the same grounds. */
  public record Claim(String relation, List<Long> pair, Set<String> grounds) {
    List<Object> row() {
      return List.of(relation, pair);
    }
  }

  /** What the relations' writers have said. */
  public interface Policy {
    /** The columns that are each a key. */
    List<Integer> keys(String relation);

    boolean isAccepted(Claim claim);

    int rank(String relation, String peer);

    boolean isPeer(String ground);
  }

  private record Says(String what, int key, Object about) {}

  private final Policy policy;
  private final WellFounded program = new WellFounded();

  /** Each without the rules that it rests on, which no key asks about. */
  private final Set<Claim> claims = new HashSet<>();

  public NaiveKeys(Policy policy) {
    this.policy = policy;
  }

  /** One derivation, as if no row lost, with those of its premises that are in the cycle. */
  public void derive(Claim claim, List<Claim> premises) {
    Claim byPeers =
        new Claim(
            claim.relation(),
            claim.pair(),
            claim.grounds().stream().filter(policy::isPeer).collect(Collectors.toSet()));
    claims.add(byPeers);
    program.add(byPeers, List.of(tree(claim)), List.of());
    program.add(
        tree(claim),
        premises.stream().flatMap(each -> Stream.of(tree(each), standing(each))).toList(),
        List.of());
  }

  public void solve() {
    for (Claim claim : claims) {
      List<Integer> keys = policy.keys(claim.relation());
      program.add(
          standing(claim), List.of(claim), keys.stream().map(key -> beaten(key, claim)).toList());
      program.add(
          new Says("present", 0, claim.row()),
          List.of(standing(claim)),
          keys.stream().map(key -> yields(key, claim)).toList());
      for (int key : keys) {
        program.add(
            new Says("wins", key, claim.row()),
            List.of(claim),
            List.of(beaten(key, claim), yields(key, claim)));
        rivals(claim, key)
            .filter(rival -> !policy.isAccepted(claim))
            .forEach(rival -> oppose(claim, rival, key));
      }
    }
    program.solve();
  }

  /** Whether readers outside the cycle see it. */
  public boolean isPresent(Claim claim) {
    return program.isTrue(tree(claim)) && program.isTrue(new Says("present", 0, claim.row()));
  }

  /** Whether the cycle's rules may use it. */
  public boolean isPremise(Claim claim) {
    return program.isTrue(tree(claim)) && program.isTrue(standing(claim));
  }

  /** The keys that several rows may claim, and none is known to win. */
  public long openConflicts(Predicate<String> relations) {
    Set<List<Object>> open = new HashSet<>();
    for (Claim claim : claims) {
      for (int key : policy.keys(claim.relation())) {
        List<Claim> possible = rivals(claim, key).filter(rival -> !program.isFalse(rival)).toList();
        if (relations.test(claim.relation())
            && !program.isFalse(claim)
            && !possible.isEmpty()
            && Stream.concat(Stream.of(claim), possible.stream())
                .noneMatch(each -> program.isTrue(new Says("wins", key, each.row())))) {
          open.add(List.of(claim.relation(), key, claim.pair().get(key)));
        }
      }
    }
    return open.size();
  }

  private void oppose(Claim claim, Claim rival, int key) {
    Long own = claim.pair().get(1 - key);
    Long other = rival.pair().get(1 - key);
    if (own != null && other != null && own < 0 && other >= 0) {
      program.add(yields(key, claim), List.of(rival), List.of());
    } else if (policy.isAccepted(rival) || Arrays.compare(ranks(rival), ranks(claim)) >= 0) {
      program.add(beaten(key, claim), List.of(rival), List.of(yields(key, rival)));
    }
  }

  private Stream<Claim> rivals(Claim claim, int key) {
    Long value = claim.pair().get(key);
    return claims.stream()
        .filter(
            other ->
                other.relation().equals(claim.relation()) && !other.pair().equals(claim.pair()))
        .filter(other -> value != null && value.equals(other.pair().get(key)));
  }

  private int[] ranks(Claim claim) {
    return claim.grounds().stream()
        .mapToInt(peer -> policy.rank(claim.relation(), peer))
        .sorted()
        .toArray();
  }

  private static Object tree(Claim claim) {
    return new Says("derived", 0, claim);
  }

  private static Object standing(Claim claim) {
    return new Says("standing", 0, claim.row());
  }

  private static Object beaten(int key, Claim claim) {
    return new Says("beaten", key, claim);
  }

  private static Object yields(int key, Claim claim) {
    return new Says("yields", key, claim.row());
  }
}
