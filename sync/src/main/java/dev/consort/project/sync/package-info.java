/**
 * One write, from the stored version to the next: compile, load the sources, derive the rest, check
 * and commit. {@link dev.consort.project.sync.WriteStages} lists the stages of each command.
 */
@NullMarked
package dev.consort.project.sync;

import org.jspecify.annotations.NullMarked;
