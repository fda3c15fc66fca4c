package dev.consort.project.catalog;

import dev.consort.algebra.program.Relation;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Names the rows that a relation holds, by a random number that changes whenever they do. A
 * version's number would come again in a database that was built anew or restored.
 *
 * @param before the number before the relation's last change, or {@code now} if it has had none
 */
public record Stamp(long before, long now) {
  /** The stamps of the next version, which gives {@code number} to all that it touches. */
  public static Map<String, Stamp> next(
      Map<String, Stamp> last,
      List<Relation> relations,
      Predicate<String> isChanged,
      Predicate<String> isCreated,
      long number) {
    Map<String, Stamp> next = new TreeMap<>();
    for (Relation relation : relations) {
      String node = relation.node();
      Stamp old = last.get(node);
      if (old == null || isCreated.test(node)) {
        next.put(node, new Stamp(number, number));
      } else {
        next.put(node, isChanged.test(node) ? new Stamp(old.now(), number) : old);
      }
    }
    return next;
  }
}
