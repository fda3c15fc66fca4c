package dev.consort.project.trust;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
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

    default String nameOf(long unknown) {
      return "m%d.1(%d)".formatted(-unknown / 100, -unknown % 100);
    }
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
      keys.forEach(key -> findClashes(claim, key));
      program.add(
          standing(claim), List.of(claim), keys.stream().map(key -> beaten(key, claim)).toList());
      program.add(
          new Says("present", 0, claim.row()),
          List.of(standing(claim)),
          keys.stream().map(key -> yields(key, claim)).toList());
      for (int key : keys) {
        program.add(
            wins(key, claim), List.of(claim), List.of(beaten(key, claim), yields(key, claim)));
        rivals(claim, key)
            .filter(rival -> !policy.isAccepted(claim))
            .forEach(rival -> oppose(claim, rival, key));
      }
    }
    program.solve();
  }

  /** Whether readers outside the cycle see it. */
  public boolean isPresent(Claim claim) {
    List<Integer> keys = policy.keys(claim.relation());
    return program.isTrue(tree(claim))
        && program.isTrue(new Says("present", 0, claim.row()))
        && keys.stream()
            .allMatch(
                key ->
                    merged(claim, key).map(claim.pair()::equals).orElse(!isUndecided(claim, key)));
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
        boolean hasWinner =
            Stream.concat(Stream.of(claim), possible.stream())
                .anyMatch(each -> program.isTrue(wins(key, each)));
        if (relations.test(claim.relation())
            && !program.isFalse(claim)
            && !possible.isEmpty()
            && merged(claim, key).isEmpty()
            && (!hasWinner || isUndecided(claim, key))) {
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
      boolean needsClash = canMerge(claim) && !policy.isAccepted(rival);
      program.add(
          beaten(key, claim),
          needsClash ? List.of(rival, clashing(key, claim)) : List.of(rival),
          List.of(yields(key, rival)));
    }
  }

  /** A row clashes with its key's candidates if they, with it, hold two values. */
  private void findClashes(Claim claim, int key) {
    for (Claim rival : rivals(claim, key).toList()) {
      Long own = claim.pair().get(1 - key);
      Long other = rival.pair().get(1 - key);
      program.add(
          clashing(key, claim),
          isValue(own) && isValue(other) ? List.of(rival) : List.of(rival, clashing(key, rival)),
          List.of());
    }
  }

  /**
   * Of pairs, the merged row is the one that says most: a value, or else the unknown with the least
   * name, or else a null.
   */
  private Optional<List<Long>> merged(Claim claim, int key) {
    List<Claim> parts = sameKey(claim, key).filter(program::isTrue).toList();
    if (!canMerge(claim)
        || parts.stream()
            .anyMatch(part -> policy.isAccepted(part) || !program.isFalse(clashing(key, part)))) {
      return Optional.empty();
    }
    return parts.stream()
        .map(Claim::pair)
        .min(
            Comparator.comparing(
                (List<Long> pair) -> pair.get(1 - key),
                Comparator.nullsLast(
                    Comparator.comparing(
                        (Long cell) -> isValue(cell) ? "" : policy.nameOf(cell)))));
  }

  /** Whether some row with this one's key may win over a rival, and may not. */
  private boolean isUndecided(Claim claim, int key) {
    List<Claim> possible = sameKey(claim, key).filter(each -> !program.isFalse(each)).toList();
    return possible.stream().map(Claim::pair).distinct().count() > 1
        && possible.stream()
            .anyMatch(
                each -> !program.isTrue(wins(key, each)) && !program.isFalse(wins(key, each)));
  }

  /** The models give several keys only to relations on cycles, where those never merge. */
  private boolean canMerge(Claim claim) {
    return policy.keys(claim.relation()).size() == 1;
  }

  private static boolean isValue(Long cell) {
    return cell != null && cell >= 0;
  }

  private static Object wins(int key, Claim claim) {
    return new Says("wins", key, claim.row());
  }

  private static Object clashing(int key, Claim claim) {
    return new Says("clashing", key, claim.row());
  }

  private Stream<Claim> rivals(Claim claim, int key) {
    return sameKey(claim, key).filter(other -> !other.pair().equals(claim.pair()));
  }

  private Stream<Claim> sameKey(Claim claim, int key) {
    Long value = claim.pair().get(key);
    return claims.stream()
        .filter(other -> other.relation().equals(claim.relation()))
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
