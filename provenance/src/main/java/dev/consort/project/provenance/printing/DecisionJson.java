package dev.consort.project.provenance.printing;

import dev.consort.algebra.program.Attribution;
import dev.consort.formats.output.JsonObject;
import dev.consort.project.RecordedDecision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A recorded decision, as every answer in JSON gives it. */
public final class DecisionJson {
  private DecisionJson() {}

  public static @Nullable JsonObject of(@Nullable RecordedDecision decision) {
    if (decision == null) {
      return null;
    }
    Attribution attribution = decision.attribution();
    return new JsonObject()
        .put("verdict", decision.verdict().word())
        .put("row", decision.row())
        .put("author", orNull(attribution.author()))
        .put("time", orNull(attribution.time()))
        .put("reason", orNull(attribution.reason()))
        .put("place", Words.place(decision.place()))
        .put("withdrawable", decision.isWithdrawable());
  }

  public static List<@Nullable JsonObject> all(List<RecordedDecision> decisions) {
    return decisions.stream().<@Nullable JsonObject>map(DecisionJson::of).toList();
  }

  private static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }
}
