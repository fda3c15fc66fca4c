package dev.consort.project.catalog;

import dev.consort.planner.Statistics;
import dev.consort.planner.costs.Pace;

/** What a version knows of one stored node. */
public record NodeState(Statistics statistics, Pace pace, Stamp stamp) {}
