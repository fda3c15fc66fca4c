package dev.consort.server.reading;

import dev.consort.project.Snapshot;
import dev.consort.project.provenance.Explanation;
import dev.consort.project.provenance.Provenance;
import dev.consort.project.provenance.printing.AbsenceText;
import dev.consort.project.provenance.printing.ExplanationGraph;
import dev.consort.project.provenance.printing.FormulaText;
import dev.consort.project.provenance.semirings.Measure;
import dev.consort.project.provenance.semirings.Model;
import dev.consort.project.provenance.semirings.Semiring;
import dev.consort.server.http.Json;
import dev.consort.server.http.Refusal;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;

/** What {@code why} and {@code why-not} print as JSON. */
final class Explaining {
  private Explaining() {}

  static void why(Context context, Snapshot snapshot) {
    Parameters asked = new Parameters(context, "fact", "all", "as", "weight", "limit", "absent");
    String fact = asked.required("fact");
    long limit = asked.number("limit", Long.MAX_VALUE).orElse(Long.MAX_VALUE);
    Map<String, Semiring<?>> known = Semiring.byName();
    Semiring<?> semiring =
        asked.oneOf("as", List.copyOf(known.keySet())).map(known::get).orElse(null);
    if (semiring != null && (asked.flag("all") || asked.flag("absent"))) {
      throw Refusal.badRequest("`as` gives a value, so it takes neither `all` nor `absent`");
    }
    if (!asked.all("weight").isEmpty() && !(semiring instanceof Measure)) {
      throw Refusal.badRequest("`weight` needs `as` to be count, cost, confidence or clearance");
    }
    Provenance provenance = snapshot.provenance();
    if (semiring instanceof Measure measure) {
      Json.send(context, FormulaText.json(provenance.measure(fact, measure, asked.all("weight"))));
    } else if (semiring instanceof Model model) {
      Json.send(context, FormulaText.json(provenance.formula(fact, model), limit));
    } else if (asked.flag("absent") && !provenance.isPresent(fact)) {
      Json.send(context, AbsenceText.json(provenance.whyNot(fact)));
    } else {
      Explanation whole = asked.flag("all") ? provenance.whyAll(fact) : provenance.why(fact);
      Json.send(context, ExplanationGraph.json(whole.first(limit)));
    }
  }

  static void whyNot(Context context, Snapshot snapshot) {
    String fact = new Parameters(context, "fact").required("fact");
    Json.send(context, AbsenceText.json(snapshot.provenance().whyNot(fact)));
  }
}
