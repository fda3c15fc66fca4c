package dev.consort.project.sync;

import dev.consort.algebra.errors.Place;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.errors.Spelling;
import dev.consort.algebra.program.Program;
import dev.consort.algebra.program.Relation;
import dev.consort.algebra.program.SourceFeed;

/** Finds the relations that users name. */
public final class Names {
  private Names() {}

  public static Relation relation(Program program, String name, Place place) {
    return program
        .relation(name)
        .orElseThrow(
            () ->
                Problem.unknownRelation(name)
                    .at(place)
                    .withHelp(
                        Spelling.didYouMean(
                            name,
                            program.relations().stream().map(Relation::name).toList(),
                            name.contains(".")
                                ? "a peer's name is known once it is published, and `consort pull` has run"
                                : "a name is known once `consort sync` has run"))
                    .exception());
  }

  public static Relation keptSource(Program program, String name, Place place) {
    Relation relation = relation(program, name, place);
    SourceFeed feed = program.feed(relation);
    if (feed instanceof SourceFeed.Kept) {
      return relation;
    }
    String peer = Relation.peerOf(relation.node());
    String ownHelp =
        feed == null
            ? "it is derived: change its definition, or the sources that it reads"
            : "change the data that it comes from, and run `consort sync`";
    throw Problem.of(
            Problem.Category.INPUT,
            "`"
                + relation.name()
                + "` is not a kept source, so its rows cannot be changed directly")
        .coded(Problem.Code.NOT_KEPT)
        .about(relation.name())
        .at(place)
        .withHelp(
            peer.isEmpty()
                ? ownHelp
                : "only " + peer + " can change it, and `consort pull` fetches the change")
        .exception();
  }
}
