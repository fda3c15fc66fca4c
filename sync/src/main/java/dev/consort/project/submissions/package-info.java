/**
 * What a group commit must know: which submissions may share a version, and which it has applied
 * before. It may use {@code catalog} and {@code sources}.
 */
@NullMarked
package dev.consort.project.submissions;

import org.jspecify.annotations.NullMarked;
