/**
 * The Java API. Open a {@link dev.consort.project.Project}, write to it, and read it through a
 * {@link dev.consort.project.Snapshot}. It joins the languages, the planner and an engine.
 */
@NullMarked
package dev.consort.project;

import org.jspecify.annotations.NullMarked;
