/**
 * A curator's commands: recording decisions in {@code curation.dl}, and listing conflicts and stale
 * rejections. What decisions and keys mean is settled by the rules' rewrites.
 */
@NullMarked
package dev.consort.project.curation;

import org.jspecify.annotations.NullMarked;
