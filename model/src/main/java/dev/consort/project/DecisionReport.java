package dev.consort.project;

import java.util.List;

/**
 * What some decisions did, or would do.
 *
 * @param withdrawn the earlier decisions that were forgotten or replaced
 * @param stale those of the new ones that nothing bears out: rejections that match no row, and
 *     acceptances that no source supports. A misspelt row shows here
 */
public record DecisionReport(
    Report report, List<RecordedDecision> withdrawn, List<RecordedDecision> stale) {}
