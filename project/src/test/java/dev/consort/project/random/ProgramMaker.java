package dev.consort.project.random;

import java.util.List;

/** Makes the programs of one random history. */
interface ProgramMaker {
  /** Three, of which the first changes most. */
  List<Model.Relation> sources();

  Model program();

  /** Adds a rule or a fact, removes one, or both. */
  Model edit(Model model);
}
