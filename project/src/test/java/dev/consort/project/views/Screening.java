package dev.consort.project.views;

import dev.consort.algebra.errors.ConsortException;
import dev.consort.algebra.errors.Problem;
import dev.consort.algebra.plan.Strategy;
import dev.consort.algebra.program.ProgramFile;
import dev.consort.algebra.program.TypeSettings;
import dev.consort.project.Change;
import dev.consort.sql.Question;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sorts queries that nobody has checked. Those that PostgreSQL cannot answer at every step of a
 * history are left out.
 *
 * @param accepted the others that Consort compiles too
 * @param refused the rest, each with Consort's reason
 */
record Screening(List<String> accepted, Map<String, Problem> refused) {
  static Screening of(Path folder, String sources, List<String> queries, List<List<Change>> history)
      throws IOException, SQLException {
    List<String> valid = new ArrayList<>(queries);
    var screening = new Screening(new ArrayList<>(), new LinkedHashMap<>());
    try (Twins twins = new Twins(folder, "memory", sources, "")) {
      valid.removeIf(query -> !twins.isAnswered(query));
      for (List<Change> batch : history) {
        twins.load(batch, Strategy.AUTO);
        valid.removeIf(query -> !twins.isAnswered(query));
      }
      for (String query : valid) {
        try {
          Question.compile(
              new ProgramFile("query", query),
              twins.program(),
              List::of,
              () -> TypeSettings.DEFAULT);
          screening.accepted.add(query);
        } catch (ConsortException refusal) {
          screening.refused.put(query, refusal.problems().get(0));
        }
      }
    }
    return screening;
  }
}
