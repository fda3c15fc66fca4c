package dev.consort.project.random;

import dev.consort.project.scripts.CheckedProject;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the programs of one random history. */
interface ProgramMaker {
  /** Three, of which the first changes most. */
  List<Model.Relation> sources();

  Model program();

  /** Adds a rule or a fact, removes one, or both. */
  Model edit(Model model);

  /** How many of a history's steps are edits, which take far longer than changes of data. */
  default int editPercent() {
    return 18;
  }

  /** Each relation's rows as sorted facts, or nothing if an expression fails where it counts. */
  default Optional<Map<String, List<String>>> expected(
      Model model, Map<String, List<List<Object>>> sources) {
    return NaiveEvaluator.evaluate(model, sources);
  }

  /** Checks more than the rows, after a write that gave what was last {@link #expected}. */
  default void check(CheckedProject project) {}
}
