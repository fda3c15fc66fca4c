package dev.consort.project.printing;

import dev.consort.algebra.program.Relation;
import dev.consort.formats.output.JsonLiteral;
import dev.consort.formats.output.JsonObject;
import dev.consort.formats.output.ValueSpelling;
import dev.consort.project.Conflict;
import dev.consort.project.RecordedDecision;
import dev.consort.project.RowPattern;
import dev.consort.project.provenance.printing.DecisionJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Conflicts and stale decisions, as lines for a writer of JSON. */
public final class ConflictJson {
  public static final List<String> COLUMNS =
      List.of("relation", "status", "key", "sides", "decision");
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
                        .put("peers", side.peers())
                        .put("claimed_by", side.claimedBy())
                        .putIf(
                            side.decision() != null, "decision", DecisionJson.of(side.decision())))
            .toList();
    String key =
        OutputRows.object(
            List.copyOf(conflict.key().keySet()), new ArrayList<>(conflict.key().values()));
    return List.of(
        conflict.relation().name(),
        status(conflict),
        new JsonLiteral(key),
        new JsonLiteral(ValueSpelling.json(sides)),
        json(conflict.sides().get(0).decision()));
  }

  public static List<Object> stale(RecordedDecision decision, Relation relation) {
    RowPattern pattern = decision.pattern();
    List<String> names =
        pattern.values().keySet().stream().map(OutputRows.columns(relation)::get).toList();
    return List.of(
        relation.name(),
        STALE,
        new JsonLiteral(OutputRows.object(names, new ArrayList<>(pattern.values().values()))),
        new JsonLiteral("[]"),
        json(decision));
  }

  public static String status(Conflict conflict) {
    return conflict.isOpen() ? "open" : "settled";
  }

  public static String outcome(Conflict.Side side) {
    return side.standing().name().toLowerCase(Locale.ROOT);
  }

  private static JsonLiteral json(@Nullable RecordedDecision decision) {
    return new JsonLiteral(ValueSpelling.json(DecisionJson.of(decision)));
  }
}
