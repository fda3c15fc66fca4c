package dev.consort.project.printing;

import dev.consort.algebra.program.Relation;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.JsonObject;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.Conflict;
import dev.consort.project.RowPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Conflicts and stale rejections, as lines for a writer of JSON. */
public final class ConflictJson {
  public static final List<String> COLUMNS = List.of("relation", "status", "key", "sides");
  public static final String STALE = "stale";

  private ConflictJson() {}

  public static List<Object> line(Conflict conflict) {
    List<String> names = OutputRows.columns(conflict.relation());
    List<JsonObject> sides =
        conflict.sides().stream()
            .map(
                side ->
                    new JsonObject()
                        .put("row", new JsonLiteral(OutputRows.object(names, side.row())))
                        .put("outcome", outcome(side))
                        .put("peers", side.peers()))
            .toList();
    String key =
        OutputRows.object(
            List.copyOf(conflict.key().keySet()), new ArrayList<>(conflict.key().values()));
    return List.of(
        conflict.relation().name(),
        status(conflict),
        new JsonLiteral(key),
        new JsonLiteral(ValueSpelling.json(sides)));
  }

  public static List<Object> stale(RowPattern pattern, Relation relation) {
    List<String> names =
        pattern.values().keySet().stream().map(OutputRows.columns(relation)::get).toList();
    return List.of(
        relation.name(),
        STALE,
        new JsonLiteral(OutputRows.object(names, new ArrayList<>(pattern.values().values()))),
        new JsonLiteral("[]"));
  }

  public static String status(Conflict conflict) {
    return conflict.isOpen() ? "open" : "settled";
  }

  public static String outcome(Conflict.Side side) {
    return side.standing().name().toLowerCase(Locale.ROOT);
  }
}
