/**
 * Keeps aggregates, windows and top-k up to date by touching only the groups that a change reaches.
 * It uses the algebra and the planner's shared parts.
 */
@NullMarked
package dev.consort.planner.groups;

import org.jspecify.annotations.NullMarked;
