package dev.consort.planner.edits;

import java.util.List;
import java.util.Optional;

/**
 * The best way found to adapt a stratum, beside the way that is always open.
 *
 * @param searches as in {@link EditExplanation}
 */
record Proposal(Optional<Adaptation> adaptation, double recomputeMillis, List<String> searches) {}
