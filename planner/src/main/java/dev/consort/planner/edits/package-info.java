/**
 * Plans a new or edited definition from stored results: it sets the search its goals, and turns the
 * answers into steps. It may use the rest of the planner.
 */
@NullMarked
package dev.consort.planner.edits;

import org.jspecify.annotations.NullMarked;
