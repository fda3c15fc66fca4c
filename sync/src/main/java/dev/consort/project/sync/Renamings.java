package dev.consort.project.sync;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Pairs the relations of two programs: by name, or as the user says for a renamed kept source. That
 * is never guessed, since {@code approved(id)} may well give way to {@code blocked(id)}.
 */
final class Renamings {
  private final Program before;
  private final Program after;
  private final Map<String, Relation> successors = new HashMap<>();
  private final Map<String, Relation> predecessors = new HashMap<>();

  Renamings(Program before, Program after, Map<String, String> newNames) {
    this.before = before;
    this.after = after;
    new TreeMap<>(newNames).forEach(this::add);
  }

  Optional<Relation> successor(Relation old) {
    return Optional.ofNullable(successors.get(old.node())).or(() -> after.relation(old.name()));
  }

  Optional<Relation> predecessor(Relation now) {
    return Optional.ofNullable(predecessors.get(now.node())).or(() -> before.relation(now.name()));
  }

  /** A new kept source that an old one may have been renamed to. */
  Optional<Relation> likelySuccessor(Relation old) {
    return after.relations().stream()
        .filter(now -> isKept(now) && predecessor(now).isEmpty())
        .filter(now -> new ColumnMapping(old, now).loss().isEmpty())
        .findFirst();
  }

  private void add(String oldName, String newName) {
    Relation old = Names.keptSource(before, oldName, Place.NOWHERE);
    Optional<Relation> now = after.relation(newName).filter(this::isKept);
    String obstacle = "";
    if (now.isEmpty()) {
      obstacle = "the program declares no kept source of that name";
    } else if (successor(old).filter(this::isKept).isPresent()) {
      obstacle = "the program still declares `" + oldName + "`";
    } else if (predecessor(now.get()).filter(it -> it.kind() == Relation.Kind.SOURCE).isPresent()) {
      obstacle = "a source of that name may have rows of its own";
    }
    if (!obstacle.isEmpty()) {
      throw Problem.of(
              Problem.Category.NAME,
              "cannot rename `%s` to `%s`: %s".formatted(oldName, newName, obstacle))
          .withHelp("change the name in the program, and in that same sync give `--rename OLD=NEW`")
          .exception();
    }
    successors.put(old.node(), now.orElseThrow());
    predecessors.put(now.orElseThrow().node(), old);
  }

  private boolean isKept(Relation relation) {
    return after.feed(relation) instanceof SourceFeed.Kept;
  }
}
